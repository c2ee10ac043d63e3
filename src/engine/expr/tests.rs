use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use proptest::prelude::*;

use super::{Condition, CountExpression, Curve, Formula, Scratch};
use crate::engine::{Column, Fraction, Heading, Kind, Schema, Value};

const NAMES: [&str; 3] = ["n", "p", "survivor"];

fn schema() -> Schema {
    let mut headings = NAMES.map(Heading::number).to_vec();
    headings.push(Heading::new("pile", Kind::List));
    Schema { headings }
}

fn parse(text: &str) -> crate::Result<Condition> {
    Condition::parse("--where", text, &schema())
}

/// The truth on the rows before the first error, and that error.
fn evaluate(text: &str, len: usize, columns: &[Column]) -> (Vec<bool>, Option<String>) {
    let mut holds = Vec::new();
    let result = parse(text).unwrap().evaluate(len, columns, &mut Scratch::default(), &mut holds);
    assert_eq!(result.as_ref().err().map_or(len, |(row, _)| *row), holds.len());
    (holds, result.err().map(|(_, error)| error.to_string()))
}

fn kept(text: &str, last: u64) -> Vec<u64> {
    let sizes: Vec<u64> = (1..=last).collect();
    let (holds, error) =
        evaluate(text, sizes.len(), &[Column::Words(&sizes), Column::Same(&Value::Empty)]);
    assert_eq!(error, None, "{text}");
    sizes.into_iter().filter(|&n| holds[n as usize - 1]).collect()
}

#[test]
fn functions_give_known_values() {
    assert_eq!(kept("isprime(2^n-1) && n>40", 130), [61, 89, 107, 127]);
    assert_eq!(kept("2^(n-1) % n == 1 && !isprime(n)", 1200), [341, 561, 645, 1105]);
    assert_eq!(kept("znorder(2,n) == n-1", 30), [3, 5, 11, 13, 19, 29]);
    assert_eq!(kept("josephus(n,2) != 2*(n-2^ilog2(n))+1", 3000), [0; 0]);
    assert_eq!(kept("josephus(2^200+n,2) == 11", 9), [5]);
    assert_eq!(kept("n^(10^30) % 7 == 2", 7), [2, 5]);
    assert_eq!(kept("(-1)^(n-3) == 1 && !n == 3", 5), [1, 5]);
    assert_eq!(kept("isprime(n) == (n % 2 == 1)", 9), [3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_decided_side_shields_the_other_from_errors() {
    assert_eq!(kept("n>1 && 5//(n-1)>0", 9), [2, 3, 4, 5, 6]);
    assert_eq!(kept("n<99 || 1/0==1 || n^10^10>1", 2), [1, 2]);
    let sizes: Vec<u64> = (1..3000).collect();
    let (holds, error) = evaluate("1/(n-2500) < 9", sizes.len(), &[Column::Words(&sizes)]);
    assert_eq!((holds.len(), error.as_deref()), (2499, Some("--where: division by zero")));
    let (holds, error) = evaluate("n^10^10 > 0", sizes.len(), &[Column::Words(&sizes)]);
    assert!(holds == [true] && error.unwrap().contains("10^7 digits"));
}

#[test]
fn an_empty_field_decides_nothing() {
    for text in ["p>0", "!(p>0)", "p==p", "p>0 || p<=0", "p/0==1", "!isempty(p)"] {
        assert_eq!(kept(text, 2), [0; 0], "{text}");
    }
    for text in ["p>0 || n==2", "!(p>0 && n==1)", "isempty(p+1) && n==2"] {
        assert_eq!(kept(text, 2), [2], "{text}");
    }
}

#[test]
fn an_undecided_field_stops_a_condition_that_needs_it() {
    let columns =
        [Column::Words(&[1, 2]), Column::Same(&Value::Undecided), Column::Same(&Value::Empty)];
    for text in ["p>0", "!(p/2>n)", "if(p>0,1,1/0)==1", "n==1 && log(p)>0", "survivor>0 || p>0"] {
        let (holds, error) = evaluate(text, 2, &columns);
        assert!(holds.is_empty() && error.unwrap().contains("undecided"), "{text}");
    }
    for text in [
        "isempty(p) && isundecided(p+1) && !isundecided(survivor)",
        "!(!isempty(p) && p>3)",
        "p>3 || n>0",
        "if(isundecided(p),n,p) == n",
    ] {
        assert_eq!(evaluate(text, 2, &columns), (vec![true; 2], None), "{text}");
    }
    assert_eq!(computed("p/2", 2, &columns), [Value::Undecided, Value::Undecided]);
}

#[test]
fn errors_point_at_the_place() {
    let message = |text| parse(text).unwrap_err().to_string();
    assert_eq!(
        message("n>1 && surviver>1"),
        "--where: unknown name `surviver`; did you mean `survivor`?\n  n>1 && surviver>1\n         ^^^^^^^^"
    );
    for (text, words) in [
        ("n+1", "a condition is needed"),
        ("(n>1)+1>0", "a number is needed"),
        ("n=1", "`==`"),
        ("2n>1", "2*n"),
        ("1<n<5", "do not chain"),
        ("n>1 and p>1", "`&&`"),
        ("is_prime(n)", "did you mean `isprime`"),
        ("isqr(n)>1", "did you mean `isqrt`"),
        ("N>1", "did you mean `n`"),
        ("x>1", "can use n, p, survivor"),
        ("pile>1", "not one number"),
        ("gcd(n)>1", "takes 2 arguments or more"),
        ("abs(n,p)>1", "takes 1 argument"),
        ("(n>1", "`)`"),
        ("n < 10^9999999*10^9999999", "10^7 digits"),
        ("n>1)", "no bracket is open"),
        ("", "expected a condition"),
    ] {
        assert!(message(text).contains(words), "{}", message(text));
    }
}

#[test]
fn a_required_value_is_reported_only_where_skipping_is_safe() {
    for (text, requires) in [
        ("p==1", true),
        ("n%2==0 && (2-1==p && 1/n>0)", true),
        ("p==2", false),
        ("n==1", false),
        ("p==1 || n>1", false),
        ("!(p==1)", false),
        ("1/(n-1)>0 && p==1", false),
    ] {
        assert_eq!(parse(text).unwrap().requires_equal(1, 1), requires, "{text}");
    }
}

#[test]
fn division_by_a_reciprocal_is_exact_at_the_seams() {
    for divisor in
        (1..32).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, (1 << bit) + 1, 7 << bit >> 3])
    {
        let top = (1 << if divisor % 2 == 1 { 31 } else { 30 }) - 1;
        let last_multiple = (top / divisor * divisor).max(1);
        let dividends = [0, 1, last_multiple - 1, last_multiple, top];
        let (quotients, remainders) =
            (dividends.map(|n| n / divisor), dividends.map(|n| n % divisor));
        let columns = [&dividends, &quotients, &remainders].map(|words| Column::Words(words));
        let text = format!("n//{divisor}==p && n%{divisor}==survivor");
        assert_eq!(evaluate(&text, 5, &columns), (vec![true; 5], None), "{divisor}");
    }
}

#[test]
fn a_curve_has_no_value_outside_its_domain() {
    let curve = Curve::parse("--curve", "x/2 + log(x)", "x").unwrap();
    assert_eq!([1.0, 0.0, f64::NAN].map(|x| curve.at(x)), [Some(0.5), None, None]);
    let error = Curve::parse("--curve", "log(y)", "size").unwrap_err().to_string();
    assert!(error.contains("can use `size`"), "{error}");
}

/// The values of `text` on the rows before the first error.
fn computed(text: &str, len: usize, columns: &[Column]) -> Vec<Value> {
    let (_, formula) = Formula::definition("--add", &format!("x={text}"), &schema()).unwrap();
    formula.values(len, columns, &mut Scratch::default()).0.values().collect()
}

#[test]
fn a_rounded_quotient_becomes_a_formula_of_integers() {
    for (text, same) in [
        ("floor(left/2)", "left//2"),
        ("ceil(left/2)", "(left+1)//2"),
        ("floor(n/p)", "n//p"),
        ("floor(sqrt(left))", "isqrt(left)"),
        ("floor(0.5*left+1)", "(left+2)//2"),
        ("if(left/3 > 1.5, 1, 2)", "if(left*2 > 9, 1, 2)"),
    ] {
        let [a, b] = [text, same].map(|text| CountExpression::parse(text).unwrap().program);
        assert_eq!(a, b, "{text}");
    }
}

/// An expression with a meaning of its own, in plain big integers.
#[derive(Clone, Debug)]
enum Tree {
    Constant(BigInt),
    Column(usize),
    Apply(&'static str, Vec<Tree>),
}

impl Tree {
    fn text(&self) -> String {
        match self {
            Self::Constant(number) => format!("({number})"),
            Self::Column(column) => NAMES[*column].to_owned(),
            Self::Apply(name, operands) => {
                match &operands.iter().map(Self::text).collect::<Vec<_>>()[..] {
                    [a, b] if name.len() < 3 => format!("({a} {name} {b})"),
                    operands => format!("({name}({}))", operands.join(",")),
                }
            }
        }
    }

    fn value(&self, row: &[Option<BigInt>]) -> Result<Option<BigInt>, ()> {
        let (name, operands) = match self {
            Self::Constant(number) => return Ok(Some(number.clone())),
            Self::Column(column) => return Ok(row[*column].clone()),
            Self::Apply(name, operands) => (*name, operands),
        };
        let a = operands[0].value(row)?;
        if name == "if" {
            return operands[if a == Some(1.into()) { 1 } else { 2 }].value(row);
        }
        let deciding = matches!(name, "&&" | "||").then(|| BigInt::from(name == "||"));
        if deciding.is_some() && a == deciding {
            return Ok(a);
        }
        let b = operands.get(1).map_or(Ok(Some(BigInt::ZERO)), |operand| operand.value(row))?;
        if deciding.is_some() && b == deciding {
            return Ok(b);
        }
        let (Some(a), Some(b)) = (a, b) else { return Ok(None) };
        Ok(Some(match name {
            "-" if operands.len() == 1 => -a,
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "//" | "%" if b.is_zero() => return Err(()),
            "//" => a.div_floor(&b),
            "%" => a.mod_floor(&b.abs()),
            "^" => a.pow(b.to_u32().unwrap()),
            "abs" => a.abs(),
            "min" => a.min(b),
            "max" => a.max(b),
            "gcd" => a.gcd(&b),
            "lcm" => a.lcm(&b),
            "isqrt" if a.is_negative() => return Err(()),
            "isqrt" => a.sqrt(),
            "ilog2" if !a.is_positive() => return Err(()),
            "ilog2" => (a.to_str_radix(2).len() - 1).into(),
            "==" => (a == b).into(),
            "!=" => (a != b).into(),
            "<" => (a < b).into(),
            "<=" => (a <= b).into(),
            ">" => (a > b).into(),
            ">=" => (a >= b).into(),
            "!" => a.is_zero().into(),
            _undecided => a,
        }))
    }
}

fn word() -> impl Strategy<Value = u64> + Clone {
    let seam = (prop::sample::select(&[15, 29, 30, 31, 32, 61, 62, 63][..]), 0..3u64);
    prop_oneof![8 => 0..9u64, 3 => seam.prop_map(|(bit, near)| (1 << bit) - 1 + near), 1 => any::<u64>()]
}

fn integer() -> impl Strategy<Value = BigInt> + Clone {
    (word(), prop::sample::select(&[1, 1, 1, -1, -1, 4][..]))
        .prop_map(|(word, by)| BigInt::from(word) * by)
}

fn applied(
    names: &'static [&'static str],
    operand: BoxedStrategy<Tree>,
    arity: usize,
) -> BoxedStrategy<Tree> {
    let parts = (prop::sample::select(names), prop::collection::vec(operand, arity));
    parts.prop_map(|(name, operands)| Tree::Apply(name, operands)).boxed()
}

fn arithmetic() -> BoxedStrategy<Tree> {
    let leaf = prop_oneof![1 => integer().prop_map(Tree::Constant), 2 => (0..3usize).prop_map(Tree::Column)];
    let power = |(base, exponent): (Tree, u8)| {
        Tree::Apply("^", vec![base, Tree::Constant(exponent.into())])
    };
    let tree = leaf.prop_recursive(3, 12, 2, move |inner| {
        prop_oneof![
            6 => applied(&["+", "-", "*", "//", "%", "min", "max", "gcd", "lcm"], inner.clone(), 2),
            2 => applied(&["-", "abs", "isqrt", "ilog2"], inner.clone(), 1),
            2 => (applied(&["<", "!="], inner.clone(), 2), inner.clone(), inner.clone())
                .prop_map(|(condition, a, b)| Tree::Apply("if", vec![condition, a, b])),
            1 => (inner, 0..5u8).prop_map(power),
        ]
    });
    tree.boxed()
}

fn condition() -> impl Strategy<Value = Tree> {
    applied(&["==", "!=", "<", "<=", ">", ">="], arithmetic(), 2).prop_recursive(3, 6, 2, |inner| {
        prop_oneof![4 => applied(&["&&", "||"], inner.clone(), 2), 1 => applied(&["!"], inner, 1)]
    })
}

type Fields = Vec<(u64, Option<BigInt>)>;

fn fields() -> impl Strategy<Value = Fields> {
    prop::collection::vec((word(), prop::option::weighted(0.9, integer())), 1..12)
}

/// Evaluates `text` on a constant column, one of words and one of any values.
fn on_fields(text: &str, n: &BigInt, fields: &Fields) -> (Vec<bool>, bool) {
    let words: Vec<u64> = fields.iter().map(|field| field.0).collect();
    let values: Vec<Value> = fields.iter().map(|field| field.1.clone().into()).collect();
    let columns = [Column::Same(&n.clone().into()), Column::Words(&words), Column::Values(&values)];
    let (holds, error) = evaluate(text, fields.len(), &columns);
    (holds, error.is_some())
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn conditions_match_plain_big_integers(tree in condition(), n in integer(), fields in fields()) {
        let truth = |(p, survivor): &(u64, Option<BigInt>)| {
            let value = tree.value(&[Some(n.clone()), Some((*p).into()), survivor.clone()]);
            Some(value.ok()? == Some(1.into()))
        };
        let expected: Vec<bool> = fields.iter().map_while(truth).collect();
        let errs = expected.len() < fields.len();
        prop_assert_eq!(on_fields(&tree.text(), &n, &fields), (expected, errs));
    }

    #[test]
    fn values_match_plain_big_integers(tree in arithmetic(), n in integer(), p in word(), survivor in integer()) {
        if let Ok(Some(value)) = tree.value(&[Some(n.clone()), Some(p.into()), Some(survivor.clone())]) {
            let text = format!("{} == {value}", tree.text());
            prop_assert_eq!(on_fields(&text, &n, &vec![(p, Some(survivor)); 5]), (vec![true; 5], false));
        }
    }

    #[test]
    fn lanes_give_the_values_of_single_rows(
        tree in prop_oneof![arithmetic(), (condition(), arithmetic())
            .prop_map(|(condition, a)| Tree::Apply("if", vec![condition, a, Tree::Column(1)]))],
        n in integer(),
        fields in fields(),
    ) {
        let words: Vec<u64> = fields.iter().map(|field| field.0).collect();
        let values: Vec<Value> = fields.iter().map(|field| field.1.clone().into()).collect();
        let size = n.clone().into();
        let columns = [Column::Same(&size), Column::Words(&words), Column::Values(&values)];
        let plain = |(p, survivor): &(u64, Option<BigInt>)| {
            tree.value(&[Some(n.clone()), Some((*p).into()), survivor.clone()]).ok().map(Value::from)
        };
        let expected: Vec<Value> = fields.iter().map_while(plain).collect();
        prop_assert_eq!(computed(&tree.text(), fields.len(), &columns), expected);
    }

    #[test]
    fn fractions_match_plain_rationals([a, b, c, d] in [integer(), integer(), integer(), integer()]) {
        prop_assume!(!b.is_zero() && !c.is_zero() && !d.is_zero());
        let (x, y) = (Fraction::new(a.clone(), b.clone()), Fraction::new(c.clone(), d.clone()));
        let exact = |fraction| Value::Fraction(Box::new(fraction));
        for (text, expected) in [
            ("X+Y", exact(&x + &y)),
            ("X-Y", exact(&x - &y)),
            ("X*Y", exact(&x * &y)),
            ("X/Y", exact(&x / &y)),
            ("X%Y", exact(&x - (&x / y.abs()).floor() * y.abs())),
            ("Y^-3", exact(y.pow(-3))),
            ("max(abs(X),Y)", exact(x.abs().max(y.clone()))),
            ("X//Y", (&x / &y).floor().to_integer().into()),
            ("ceil(X/Y)", (&x / &y).ceil().to_integer().into()),
            ("floor(if(X>=1.5,-X,Y)^2+X/3)", {
                let chosen = if x >= Fraction::new(3.into(), 2.into()) { &x } else { &y };
                (chosen * chosen + &x / BigInt::from(3)).floor().to_integer().into()
            }),
            ("ceil(X)", x.ceil().to_integer().into()),
            ("if(X<Y,1,0)", u64::from(x < y).into()),
        ] {
            let constants = text.replace('X', &format!("ratio({a},{b})")).replace('Y', &format!("({c}/{d})"));
            prop_assert_eq!(&computed(&constants, 2, &[])[1], &expected, "{}", constants);
            let text = text.replace('X', "(n/p)").replace('Y', &format!("({c}/survivor)"));
            let fields = [&a, &b, &d].map(|it| vec![Value::from(it.clone()); 2]);
            let columns = fields.each_ref().map(|fields| Column::Values(fields));
            prop_assert_eq!(&computed(&text, 2, &columns)[1], &expected, "{}", text);
        }
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in r"\PC{0,20}|([np012()+*/%!<>,é -]|\^2|==|&&|\|\||gcd\(|if\(|log\(|\.5|isempty\(|n>1){0,14}") {
        if let Ok(condition) = parse(&text) {
            condition.requires_equal(0, 1);
            on_fields(&text, &1.into(), &vec![(0, None), (3, None)]);
        }
    }
}
