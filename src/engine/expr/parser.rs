//! From tokens to a typed program, by the shunting-yard method.

use std::ops::Range;

use super::operator::{FUNCTIONS, Operator};
use super::program::{Program, Step};
use super::token::{Fault, Token, Tokens, numeral_parts, quoted};
use super::{Number, nearest_name};

const MAX_BRACKETS: usize = 200;

/// The variables that an expression may use.
pub(crate) trait Names {
    /// The variable's index, or why it cannot be used; `None` if the name is unknown.
    fn look_up(&self, name: &str) -> Option<Result<usize, String>>;

    fn all(&self) -> Vec<&str>;

    /// What to say of an unknown name that is near no other.
    fn advice(&self) -> String;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Truth,
}

/// Reads one expression that gives a number, and stops at the first token that is not its own.
pub(crate) fn parse_arithmetic(tokens: &mut Tokens, names: &dyn Names) -> Result<Program, Fault> {
    let (program, result) = parse(tokens, names)?;
    result.require(Type::Number)?;
    Ok(program)
}

pub(super) fn parse(tokens: &mut Tokens, names: &dyn Names) -> Result<(Program, Operand), Fault> {
    let mut parser = Parser::default();
    loop {
        parser.read_operand(tokens, names)?;
        if !parser.read_operator(tokens)? {
            parser.reduce_above(0)?;
            let result = parser.pop();
            return Ok((Program { steps: parser.steps }, result));
        }
    }
}

/// A value that the steps so far leave on the stack.
pub(super) struct Operand {
    kind: Type,
    span: Range<usize>,
}

impl Operand {
    pub fn require(&self, wanted: Type) -> Result<(), Fault> {
        let message = match wanted {
            _ if self.kind == wanted => return Ok(()),
            Type::Number => "this is true or false, where a number is needed",
            Type::Truth => {
                "this is a number, where a condition is needed; compare it, as in `n % 2 == 1`"
            }
        };
        Err(Fault::new(self.span.clone(), message))
    }
}

/// What has been read and still waits for its right side. `start` is a byte and `step` a step.
enum Pending {
    Operator { operator: Operator, start: usize, step: usize },
    Bracket { start: usize },
    Call { name: &'static str, function: Operator, start: usize, arguments: usize },
}

fn infix(symbol: &str) -> Option<Operator> {
    use Operator::*;
    Some(match symbol {
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Divide,
        "%" => Remainder,
        "^" => Power,
        "==" => Equal,
        "!=" => NotEqual,
        "<" => Less,
        "<=" => LessOrEqual,
        ">" => Greater,
        ">=" => GreaterOrEqual,
        "&&" => And,
        "||" => Or,
        _ => return None,
    })
}

fn precedence(operator: Operator) -> u8 {
    use Operator::*;
    match operator {
        Or => 1,
        And => 2,
        Not => 3,
        Add | Subtract => 5,
        Multiply | Divide | Remainder | PowerModulo => 6,
        Negate => 7,
        Power => 8,
        _comparison => 4,
    }
}

#[derive(Default)]
struct Parser {
    steps: Vec<Step>,
    operands: Vec<Operand>,
    pending: Vec<Pending>,
    open_brackets: usize,
}

impl Parser {
    /// Reads prefixes and opening brackets, up to a numeral or a variable.
    fn read_operand(&mut self, tokens: &mut Tokens, names: &dyn Names) -> Result<(), Fault> {
        loop {
            let (token, span) = (tokens.current(), tokens.span());
            let (start, step) = (span.start, self.steps.len());
            let fault = |message| Fault::new(span.clone(), message);
            let prefix = |operator| Pending::Operator { operator, start, step };
            match token {
                Token::Symbol("+") => {}
                Token::Symbol("-") => self.pending.push(prefix(Operator::Negate)),
                Token::Symbol("!") => self.pending.push(prefix(Operator::Not)),
                Token::Symbol("(") => self.open(Pending::Bracket { start }, tokens)?,
                Token::Numeral(text) => {
                    self.push_numeral(numeral_parts(text).map_err(fault)?);
                    break;
                }
                Token::Name(name) => {
                    if let Some(variable) = names.look_up(name) {
                        self.steps.push(Step::Variable(variable.map_err(fault)?));
                        break;
                    }
                    tokens.advance();
                    let is_call = tokens.current() == Token::Symbol("(");
                    let known = FUNCTIONS.into_iter().find(|function| function.0 == name);
                    let (name, function) =
                        known.ok_or_else(|| fault(unknown(name, is_call, names)))?;
                    if !is_call {
                        return Err(fault(format!("`{name}` is a function; write {name}(...)")));
                    }
                    self.open(Pending::Call { name, function, start, arguments: 1 }, tokens)?;
                }
                Token::Symbol(_) | Token::End => return Err(tokens.expected("a number")),
            }
            tokens.advance();
        }
        self.operands.push(Operand { kind: Type::Number, span: tokens.span() });
        tokens.advance();
        Ok(())
    }

    /// A large power of ten stays a step, so that sizes are checked before it is built.
    fn push_numeral(&mut self, (significand, exponent): (Number, Number)) {
        self.steps.push(Step::Constant(significand));
        if exponent != 0.into() {
            self.steps.extend([Step::Constant(10.into()), Step::Constant(exponent)]);
            self.steps.extend([Operator::Power, Operator::Multiply].map(Step::Apply));
        }
    }

    fn open(&mut self, bracket: Pending, tokens: &Tokens) -> Result<(), Fault> {
        if self.open_brackets == MAX_BRACKETS {
            let message = format!("an expression may have up to {MAX_BRACKETS} levels of brackets");
            return Err(tokens.fault(message));
        }
        self.open_brackets += 1;
        self.pending.push(bracket);
        Ok(())
    }

    /// Reads closing brackets, then whatever calls for another operand. False at the end.
    fn read_operator(&mut self, tokens: &mut Tokens) -> Result<bool, Fault> {
        while self.open_brackets > 0 && tokens.take(")") {
            self.close(tokens)?;
        }
        if let Token::Symbol(symbol) = tokens.current()
            && let Some(operator) = infix(symbol)
        {
            self.push_infix(operator, tokens)?;
        } else if self.open_brackets == 0 {
            return Ok(false);
        } else {
            self.reduce_above(0)?;
            match (self.pending.last_mut(), tokens.current()) {
                (Some(Pending::Call { arguments, .. }), Token::Symbol(",")) => *arguments += 1,
                _ => return Err(tokens.expected("an operator or `)`")),
            }
        }
        tokens.advance();
        Ok(true)
    }

    fn push_infix(&mut self, mut operator: Operator, tokens: &Tokens) -> Result<(), Fault> {
        let groups_leftwards = operator != Operator::Power && !operator.is_comparison();
        self.reduce_above(precedence(operator) - u8::from(groups_leftwards))?;
        if let Some(Pending::Operator { operator: earlier, .. }) = self.pending.last()
            && earlier.is_comparison()
            && operator.is_comparison()
        {
            return Err(tokens.fault("comparisons do not chain; write `a < b && b < c`"));
        }
        let step = self.steps.len();
        if matches!(operator, Operator::And | Operator::Or) {
            self.steps.push(Step::ShortCircuit { deciding: operator == Operator::Or, skip: 0 });
        } else if operator == Operator::Remainder
            && self.steps[step - 1] == Step::Apply(Operator::Power)
        {
            self.steps.pop();
            operator = Operator::PowerModulo;
        }
        self.pending.push(Pending::Operator { operator, start: tokens.span().start, step });
        Ok(())
    }

    /// Applies the waiting operators that bind tighter than `level`, as far as a bracket.
    fn reduce_above(&mut self, level: u8) -> Result<(), Fault> {
        while let Some(&Pending::Operator { operator, start, step }) = self.pending.last()
            && precedence(operator) > level
        {
            self.pending.pop();
            let end = self.steps.len();
            if let (Operator::And | Operator::Or, Step::ShortCircuit { skip, .. }) =
                (operator, &mut self.steps[step.min(end - 1)])
            {
                *skip = end - step;
            }
            self.apply(operator, start)?;
        }
        Ok(())
    }

    fn close(&mut self, tokens: &Tokens) -> Result<(), Fault> {
        self.reduce_above(0)?;
        self.open_brackets -= 1;
        let start = match self.pending.pop() {
            Some(Pending::Call { name, function, start, arguments }) => {
                use Operator::{Gcd, Lcm, Max, Min};
                let (needed, takes_more) =
                    (function.arity(), matches!(function, Min | Max | Gcd | Lcm));
                if arguments < needed || (arguments > needed && !takes_more) {
                    let count = if needed == 1 { "1 argument" } else { "2 arguments" };
                    let more = if takes_more { " or more" } else { "" };
                    let message = format!("{name} takes {count}{more}, and has {arguments}");
                    return Err(Fault::new(tokens.span_since(start), message));
                }
                (needed..=arguments).try_for_each(|_| self.apply(function, start))?;
                start
            }
            Some(Pending::Bracket { start }) => start,
            _ => unreachable!("operators were reduced as far as the bracket"),
        };
        let kind = self.pop().kind;
        self.operands.push(Operand { kind, span: tokens.span_since(start) });
        Ok(())
    }

    fn apply(&mut self, operator: Operator, start: usize) -> Result<(), Fault> {
        use Operator::{And, Equal, IsEmpty, IsPrime, Not, NotEqual, Or};
        let right = self.pop();
        let left = (operator.arity() > 1).then(|| self.pop());
        let first = left.as_ref().unwrap_or(&right);
        let wanted = match operator {
            And | Or | Not => Type::Truth,
            Equal | NotEqual | IsEmpty => first.kind,
            _ => Type::Number,
        };
        first.require(wanted)?;
        right.require(wanted)?;
        let is_truth =
            operator.is_comparison() || matches!(operator, And | Or | Not | IsPrime | IsEmpty);
        let kind = if is_truth { Type::Truth } else { Type::Number };
        self.operands.push(Operand { kind, span: start.min(first.span.start)..right.span.end });
        self.steps.push(Step::Apply(operator));
        Ok(())
    }

    fn pop(&mut self) -> Operand {
        self.operands.pop().expect("an operand is read after every operator")
    }
}

fn unknown(name: &str, is_call: bool, names: &dyn Names) -> String {
    let functions = FUNCTIONS.map(|function| function.0);
    let (kind, nearest, advice) = if is_call {
        let advice = format!("the functions are {}", functions.join(", "));
        ("function", nearest_name(name, functions), advice)
    } else {
        ("name", nearest_name(name, names.all()), names.advice())
    };
    let advice = nearest.map_or(advice, |nearest| format!("did you mean `{nearest}`?"));
    format!("unknown {kind} `{}`; {advice}", quoted(name))
}
