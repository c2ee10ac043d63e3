//! Fractions, real numbers and `--add`, as users meet them.

use josephus::tables::{ColumnKind, Digits, Fraction, Settings, Survivor, Table, Value};

use crate::common::{Scratch, table};

/// The values of `expression` for the sizes in `range`.
fn values(range: &str, expression: &str) -> String {
    table(&format!("survivor -n {range} --add 'x={expression}' --format list")).trim().to_owned()
}

#[test]
fn questions_about_least_steps_get_their_answers() {
    let sizes = |options: &str| table(&format!("least-step {options} --columns n --format list"));
    assert_eq!(sizes("-n 1..40 --where 'p > 1.5*n'"), "3, 7, 13, 19, 27, 34\n");
    assert_eq!(sizes("-n 2..200 --where 'p > 0.8*n*log(n)'"), "2, 3, 7, 151\n");
    assert_eq!(
        table("least-step -n 1..200 --add 'r=ratio(p,n)' --records r --columns n,r"),
        "n,r\n1,1\n3,1.6666666666666667\n19,1.7894736842105263\n34,2.2058823529411766\n\
         53,2.5849056603773586\n89,2.9775280898876404\n133,3.857142857142857\n151,4.841059602649007\n"
    );
    assert_eq!(
        table("eliminate -n 6 -p 4 --add 'label=seat-1' --format list"),
        "3, 1, 0, 2, 5, 4\n"
    );
    let scratch = Scratch::new();
    let claim =
        |claim: &str| format!("josephus least-step -n 10..150 --assert '{claim}' 2>&1 > /dev/null");
    assert_eq!(scratch.ok(&claim("p//n <= 3")), "");
    scratch.fails("josephus least-step -n 10..150 --assert 'p/n <= 3'", 1, "n=133");
}

#[test]
fn expressions_have_their_true_values() {
    for (expression, expected) in [
        ("ratio(2*n,2)/2", "0.5, 1, 1.5"),
        ("n*1.0/2", "0.5, 1, 1.5"),
        ("1.500*n", "1.5, 3, 4.5"),
        ("if(n<3,n,0.5)/2", "0.5, 1, 0.25"),
        ("min(n,2.5)/2", "0.5, 1, 1.25"),
        ("floor(sqrt(n*n))//2", "0, 1, 1"),
        ("sqrt(n*n)/2", "0.5, 1, 1.5"),
        ("-n//0.4", "-3, -5, -8"),
        ("ceil(-n*0.5)", "0, -1, -1"),
        ("-n % 0.75", "0.5, 0.25, 0"),
        ("0.5^-n % 3", "2, 1, 2"),
        ("2^-n", "0.5, 0.25, 0.125"),
        ("2^-(n-2) % 3", "2, 1, 0.5"),
        ("gcd((-1)^-n, 4)", "1, 1, 1"),
        ("(n*n)^0.5", "1, 2, 3"),
        ("(-sqrt(4))^n", "-2, 4, -8"),
        ("log(1+n*1e-20)*1e20 // 0.9", "1, 2, 3"),
        ("floor(-sqrt(1e-40) % n)", "0, 1, 2"),
        ("ceil(sqrt(n*n)+1e-400*exp(-1000))", "2, 3, 4"),
        ("gcd(-6^200*n, 6^100+6*n)", "6, 12, 18"),
        ("denominator(1e-100+n)/10^100", "1, 1, 1"),
        ("-log(1)*n", "0, 0, 0"),
        ("numerator(ratio(n,-6))*10+denominator(ratio(n,-6))", "-4, -7, -8"),
        ("isqrt(n*1.5)+ilog2(n*1.5)", "1, 2, 4"),
        ("floor(log(10^(1000*n)))", "2302, 4605, 6907"),
        ("ceil(log(ratio(1,10^(1000*n))))", "-2302, -4605, -6907"),
        ("log(sqrt(2^(2000+n)))//1", "693, 693, 694"),
        ("if(sqrt(2^106) < 2^53+n-1, 1, 0)", "0, 1, 1"),
        ("if(0.1*n == sqrt(0.01)*n, 1, 0)", "1, 1, 1"),
        ("if(n>1, 6//(n-1), -1)", "-1, 6, 3"),
        ("if(znorder(2,n)>0, 1, 7)", "1, 7, 1"),
        ("prime(n)*100+fibonacci(n)", "201, 301, 502"),
        ("letters(120+n)", "19, 19, 21"),
        ("2^64*n", "18446744073709551616, 36893488147419103232, 55340232221128654848"),
    ] {
        assert_eq!(values("1..3", expression), expected, "{expression}");
    }
    assert_eq!(table("survivor -n 6 -p '1..period(n)' --no-header").lines().count(), 60);
    assert_eq!(values("'floor(2.5)..prime(2)'", "n"), "2, 3");
}

#[test]
fn mistakes_are_named() {
    let scratch = Scratch::new();
    for (options, words) in [
        ("--add 'n=p+1'", "--add: the table has a column `n` already"),
        ("--add a=1 --add a=2", "a column `a` already"),
        ("--add N=2*n", "a column `n` already"),
        ("--add n+1", "NAME=EXPR"),
        ("--add 2x=1", "NAME=EXPR"),
        ("--add 'a,b=1'", "NAME=EXPR"),
        ("--add a=", "expected a number"),
        ("--add a=b --add b=1", "unknown name `b`"),
        ("--add 'a=n>1'", "if(CONDITION,1,0)"),
        ("--add 'a=if(n,1,2)'", "a condition is needed"),
        ("--add 'a=if(n>1,1)'", "if takes 3 arguments"),
        ("--add 'a=if(n>1,1,2,3)'", "if takes 3 arguments"),
        ("--add 'a=gcd(n,1.5)'", "floor"),
        ("--add 'a=numerator(log(n))'", "a fraction is needed"),
        ("--add a=n*0.5 --format bfile", "a b-file holds integers"),
        ("--add 'a=log(3-n)'", "at the row n=3, p=2, survivor=3: --add a: log needs"),
        ("--add 'a=sqrt(n)/1e-400'", "sizes from 1e-307 to 1e308"),
        ("--add 'a=exp(-1000)'", "sizes from 1e-307 to 1e308"),
        ("--add 'a=floor(exp(10^6))'", "78,000 digits"),
        ("--add a=1/n --digits -1", "--digits"),
        ("--add 'a=ln(n)'", "logarithm is `log`"),
        ("--add 'a=log2(n)'", "log(a)/log(2)"),
        ("--add 'a=exp(100*n)'", "n=8"),
        ("--add 'a=ratio(1,n-2)'", "division by zero"),
        ("--add 'a=(-n)^0.5'", "a whole exponent"),
        ("--add 'a=prime(10^30)'", "10^9"),
        ("--add 'a=prime(0)'", "10^9"),
        ("--add 'a=fibonacci(10^9)'", "10^7 digits"),
        ("--add 'a=period(10^9)'", "10^7 digits"),
        ("--add 'a=letters(10^66)'", "10^66"),
        ("--add a=1e-99999999999", "10^7 digits"),
    ] {
        scratch.fails(&format!("josephus survivor -n 1..9 {options}"), 2, words);
    }
    scratch.fails("josephus shuffle -n 1..9 --add 'a=1//(n-4)' --where cycles==1", 2, "n=4");
}

#[test]
fn a_quotient_is_exact_and_serves_as_an_integer_where_it_is_whole() {
    assert_eq!(table("survivor -n 7 --rule 'ceil(left/2)' --format list"), "1\n");
    assert_eq!(table("least-step -n 9 --keep '1,2,ceil(n/2),8,9' --no-header"), "9,1 2 5 8 9,\n");
    assert_eq!(table("survivor -n 7 -p '(n+1)/2' --columns p --no-header"), "4\n");
    assert_eq!(values("10^30+57", "2^((n-1)/2) % n"), "1");
    assert_eq!(values("2..6:2", "gcd(n/2,n/2*3,6)"), "1, 2, 3");
    for job in ["-p n/2", "--rule left/2", "--add 'a=prime(n/2)'", "--start 7/2"] {
        Scratch::new().fails(&format!("josephus survivor -n 7 {job}"), 2, "`//`");
    }
}

#[test]
fn real_numbers_give_true_verdicts() {
    let theorem = "survivor == 2*(n-2^floor(log(n)/log(2)))+1";
    let job = format!("survivor -n 2^48-1..2^48 --assert '{theorem}' --summary count");
    assert_eq!(table(&job), "count\n2\n");
    assert_eq!(values("1000", "floor(log(n)/log(10))*100+floor(n^(1/3))"), "310");
    assert_eq!(values("'floor(sqrt(2)*10^30)'", "n"), "1414213562373095048801688724209");
    assert_eq!(values("40", "floor(exp(n))"), "235385266837019985");
    table("survivor -n 2..99 --assert 'sqrt(n)*sqrt(n+1) == sqrt(n^2+n)'");
    let scratch = Scratch::new();
    let fails =
        |flags, code, words| scratch.fails(&format!("josephus survivor {flags}"), code, words);
    fails("-n 10^20 --assert 'sqrt(n+1) <= sqrt(n)'", 1, "counterexample");
    fails("-n 10^40 --add 'a=sqrt(n+1)' --add 'b=a-10^20' --assert 'b <= 0'", 1, "counterexample");
    fails("-n 2..9 --where 'exp(n)*(exp(1)+1) > exp(n+1)+exp(n)'", 3, "at the row n=2,");
    let tie = "-n 1..9 --add 'x=(exp(1)+n)^2-2*n*exp(1)-n^2'";
    scratch.fails(&format!("josephus survivor {tie} --records x"), 3, "at the row 2,");
    scratch.fails(&format!("josephus survivor {tie} --group-by x"), 3, "--group-by");
}

#[test]
fn summaries_of_real_numbers_are_true_or_refused() {
    // As doubles, the first are all equal, and the second are not.
    for (formula, counts) in [("1+sqrt(2)*(n%3)/10^30", "3, 3, 3\n"), ("sqrt(2*n^2)/n", "9\n")] {
        let job = format!("survivor -n 1..9 --add 'x={formula}' --group-by x --format list");
        assert_eq!(table(&job), counts, "{formula}");
    }
    let job = "survivor -n 1..9 --add 'x=sqrt(10^40+n)' --summary 'max(x)' --no-header";
    let greatest = table(&format!("{job} --having 'max_x^2 == 10^40+9' --digits 21"));
    assert_eq!(greatest, "100000000000000000000.000000000000000000045\n");
    let sum = "josephus survivor -n 1..10 --add 'x=log(n)' --summary 'sum(x)' --no-header";
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&format!("{sum} --digits 12")), "15.104412573076\n");
    scratch.fails(&format!("{sum} --digits 20"), 3, "too few sure digits");
    scratch.fails(&format!("{sum} --having 'sum_x > log(3628800)'"), 3, "too few sure digits");
    let cancelling = "josephus survivor -n 1..2 --add 'x=(-1)^n*log(10^9+n)' --summary 'sum(x)'";
    scratch.fails(cancelling, 3, "too few sure digits");
}

#[test]
fn digits_are_chosen_and_only_a_whole_number_looks_whole() {
    assert_eq!(values("40", "3^n/2"), "6078832729528464400.5");
    for (formula, digits, printed) in [
        ("1/n", "exact", "1/7, 1/8"),
        ("1/n", "3", "0.143, 0.125"),
        ("-1/n", "2", "-0.14, -0.13"),
        ("-1/n", "0", "0, 0"),
        ("n/7", "1", "1.0, 1.1"),
        ("n//7", "1", "1, 1"),
        ("(n/27)^(1/3)", "20", "0.63764372759079636707, 0.66666666666666666667"),
        ("log(2)/log(n)", "exact", "0.3562071871080222, 1/3"),
    ] {
        let job = format!("survivor -n 7..8 --add 'x={formula}' --digits {digits} --format list");
        assert_eq!(table(&job).trim(), printed, "{formula}");
    }
    let job = "survivor -n 7 --add x=1/n --columns x";
    assert_eq!(table(&format!("{job} --digits exact --format jsonl")), "{\"x\":\"1/7\"}\n");
    Scratch::new().ok(&format!("josephus {job} --digits 4 -o t && josephus verify t"));
    let halves = "survivor -n 1..4 --add x=n/2 --where n%2==0 --format bfile";
    assert_eq!(table(halves), "1 1\n2 2\n");
    let sevenths = Table::new(Survivor::new(7)).add("x=1/n").columns("x").no_header(true);
    for (job, printed) in
        [(sevenths.clone().digits(2), "0.14\n"), (sevenths.digits(Digits::Exact), "1/7\n")]
    {
        let mut text = Vec::new();
        job.write_to(&mut text, &Settings::new()).unwrap();
        assert_eq!(text, printed.as_bytes());
    }
}

#[test]
fn a_number_that_cannot_be_told_from_an_integer_is_printed_only_rounded() {
    let job = "survivor -n 1 --add 'x=1+exp(-10^6)' --format list";
    Scratch::new().fails(&format!("josephus {job}"), 3, "--digits");
    assert_eq!(table(&format!("{job} --digits 2")), "1.00\n");
    let large_sum = "survivor -n 36 --add 'x=exp(n)' --summary 'sum(x)' --format list";
    assert_eq!(table(large_sum), "4.311231547115195e15\n");
}

#[test]
fn an_open_position_is_undecided() {
    let job = "gergonne --piles 3 --cards 24 --face-up --ranks 2,2,2";
    for options in [
        "--assert 'position<=24'",
        "--where 'position>=12'",
        "--records position",
        "--summary 'max(position)'",
    ] {
        Scratch::new().fails(&format!("josephus {job} {options}"), 3, "undecided");
    }
    Scratch::new().fails(&format!("josephus {job} --assert '!isempty(position)'"), 1, "12..13");
    assert_eq!(table(&format!("{job} --where '!isundecided(position)'")), "ranks,position\n");
}

#[test]
fn a_rule_that_fails_on_its_last_turns_is_refused_with_no_search_for_the_first() {
    let job = "josephus survivor -n 2e9 --rule 'prime(turn)'";
    Scratch::new().fails(job, 2, "on turn 199999");
    let job = "josephus shuffle -n 2e7 --rule 'prime(if(left>2,1,2e9))'";
    Scratch::new().fails(job, 2, "on turn 19999999");
}

#[test]
fn added_columns_reach_every_format_and_may_be_many() {
    let job =
        "survivor -n 2..3 --add 'ratio=ratio(1,n)' --add 'down = -ratio(ratio,2)' --columns n,down";
    assert_eq!(table(&format!("{job} --format jsonl --limit 1")), "{\"n\":2,\"down\":-0.25}\n");
    assert_eq!(table(&format!("{job} --format table --limit 1")), "n   down\n2  -0.25\n");
    assert_eq!(table("survivor -n 2..3 --add a=n-3 --format bfile"), "2 -1\n3 0\n");
    assert_eq!(table("least-step -n 3 -p 1 --add a=p*0.5 --no-header"), "3,1,,\n");
    assert_eq!(table("shuffle -n 5 --add a=sign*sign --columns a"), "a\n1\n");
    let many: String = (1..=40).map(|at| format!(" --add a{at}=a{}+1", at - 1)).collect();
    assert_eq!(table(&format!("survivor -n 1..3 --add a0=n{many} --format list")), "41, 42, 43\n");
}

#[test]
fn records_are_compared_exactly_through_shards_and_verify() {
    // As doubles, all of these fractions are 1.
    for key in ["1+ratio(survivor,10^30)", "-1/sqrt(survivor)", "sqrt(10^40+survivor)/10^20"] {
        let scratch = Scratch::new();
        let job = format!("survivor -n 1..3000 --add 'Key={key}' --records Key");
        scratch.merges(&job, 3);
        scratch.ok(&format!(
            "josephus verify merged.csv && josephus verify merged.csv --sample 5 && \
             josephus {job} --double-check | cmp - merged.csv && \
             cp merged.csv bare && josephus verify bare --job \"survivor -n 1..3000 --add Key={key} --records Key\""
        ));
        let plain = table("survivor -n 1..3000 --records survivor");
        assert_eq!(scratch.ok("cut -d, -f1-3 merged.csv"), plain);
    }
}

#[test]
fn verify_reads_decimals_as_numbers_and_names_rounding() {
    let scratch = Scratch::new();
    let verify = |first: &str, second: &str| {
        scratch.write("copy", format!("n;p;survivor;r\n2;2;1;{first}\n3;2;3;{second}\n"));
        "josephus verify copy --job 'survivor -n 2..3 --add r=ratio(5,n)'"
    };
    for same in ["2,5", "2.50", "2.5E+00"] {
        scratch.ok(verify(same, "1.6666666666666667"));
    }
    for rounded in ["1.66666666666667", "1,66666666666666", "1.666666667", "1.67"] {
        scratch.fails(verify("2.5", rounded), 2, "is 1.6666666666666667 rounded");
    }
    for wrong in ["1.6666666666666668", "1.68", "2", "-1.67", "1e-999999999", "x", ""] {
        scratch.fails(verify("2.5", wrong), 1, "should be 1.6666666666666667");
    }
    let sample = "josephus survivor -n 1..9 --add r=n*0.5 -o t && josephus verify t --sample 2";
    assert!(scratch.ok(sample).contains("not checked: the columns r"));
}

#[test]
fn rust_gets_typed_values() {
    let table = Table::new(Survivor::new(4..=9)).add("r=ratio(n,6)").add("s=sqrt(n)").add("h=n//2");
    let table = table.columns("r,s,h");
    let kinds: Vec<_> = table.headings().unwrap().iter().map(|heading| heading.kind()).collect();
    assert_eq!(kinds, [ColumnKind::Fraction, ColumnKind::Double, ColumnKind::Number]);
    let rows = |table: Table| {
        table.batches(&Settings::new()).unwrap().rows().map(Result::unwrap).collect::<Vec<_>>()
    };
    let two_thirds = Value::Fraction(Box::new(Fraction::new(2.into(), 3.into())));
    assert_eq!(rows(table.clone().limit(1)), [[two_thirds, Value::Double(2.0), Value::Word(2)]]);
    assert_eq!(rows(table.clone().records("s"))[1][1], Value::Double(5f64.sqrt()));
    assert_eq!(rows(table.clone().records("h").limit(1)).len(), 1);
    assert_eq!(rows(table.records("r")).len(), 6);
}
