//! From tokens to a typed program, by the shunting-yard method.

use super::operator::{FUNCTIONS, Operator};
use super::program::{Instruction, Program};
use super::token::{Fault, Token, Tokens, numeral_parts, quoted};
use super::types::{self, Operand, Type};
use super::{Number, nearest_name};
use crate::engine::Kind;

const MAX_BRACKETS: usize = 200;

/// The variables that an expression may use.
pub(crate) trait Names {
    /// The variable's index, or why it cannot be used; `None` if the name is unknown.
    fn look_up(&self, name: &str) -> Option<Result<usize, String>>;

    fn kind(&self, _variable: usize) -> Kind {
        Kind::Number
    }

    /// A new variable, for the value of this one at another `n`, or why it has none.
    fn call(&self, _variable: usize) -> Option<Result<usize, String>> {
        None
    }

    fn all(&self) -> Vec<&str>;

    /// Those of [`Self::all`] that may be called.
    fn callable(&self) -> Vec<&str> {
        Vec::new()
    }

    /// What to say of an unknown name that is near no other.
    fn advice(&self) -> String;
}

/// A fixed list of integer variables.
pub(crate) struct Variables {
    /// What a message calls the expression.
    pub user: &'static str,
    pub names: &'static [&'static str],
}

impl Names for Variables {
    fn look_up(&self, name: &str) -> Option<Result<usize, String>> {
        self.names.iter().position(|&known| known == name).map(Ok)
    }

    fn all(&self) -> Vec<&str> {
        self.names.into()
    }

    fn advice(&self) -> String {
        format!("{} can use {}", self.user, self.names.join(", "))
    }
}

/// Reads one expression that gives a number, and stops at the first token that is not its own.
pub(crate) fn parse_number(tokens: &mut Tokens, names: &dyn Names) -> Result<Program, Fault> {
    let (program, result) = parse(tokens, names)?;
    result.require(Type::Real)?;
    Ok(program)
}

/// [`parse_number`], for a number that must be whole.
pub(crate) fn parse_arithmetic(tokens: &mut Tokens, names: &dyn Names) -> Result<Program, Fault> {
    parse_number(tokens, names).map(Program::whole)
}

/// Reads all that is left, as one expression that will run many times.
pub(super) fn parse_whole(
    tokens: &mut Tokens,
    names: &dyn Names,
    wanted: Type,
) -> Result<(Program, Type), Fault> {
    if wanted == Type::Truth && tokens.current() == Token::End {
        return Err(tokens.expected("a condition, such as `n > 5`"));
    }
    let (program, result) = parse(tokens, names)?;
    if tokens.current() != Token::End {
        return Err(tokens.expected("an operator"));
    }
    result.require(wanted)?;
    let program = if wanted == Type::Integer {
        // A count may be of any size, as it can be reduced without being built.
        program.whole()
    } else {
        program.ensure_size().map_err(|error| Fault::new(result.span, error.to_string()))?;
        program
    };
    let is_integer = |variable| Type::of(names.kind(variable)) == Type::Integer;
    Ok((program.simplified(is_integer), result.kind))
}

fn parse(tokens: &mut Tokens, names: &dyn Names) -> Result<(Program, Operand), Fault> {
    let mut parser = Parser::default();
    loop {
        parser.read_operand(tokens, names)?;
        if !parser.read_operator(tokens)? {
            parser.reduce_above(0)?;
            let result = parser.pop();
            return Ok((Program::linked(parser.instructions), result));
        }
    }
}

/// What has been read and still waits for its right side. `start` is a byte.
enum Pending {
    Operator { operator: Operator, start: usize },
    Bracket { start: usize },
    Call { name: &'static str, function: Operator, start: usize, arguments: usize },
    Column { variable: usize, kind: Type, start: usize },
}

fn infix(symbol: &str) -> Option<Operator> {
    use Operator::*;
    Some(match symbol {
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Ratio,
        "//" => FloorDivide,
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
        Multiply | Ratio | FloorDivide | Remainder | PowerModulo | RaiseModulo => 6,
        Negate => 7,
        Power => 8,
        _comparison => 4,
    }
}

#[derive(Default)]
struct Parser {
    instructions: Vec<Instruction>,
    operands: Vec<Operand>,
    pending: Vec<Pending>,
    open_brackets: usize,
}

impl Parser {
    /// Reads prefixes and opening brackets, up to a numeral or a variable.
    fn read_operand(&mut self, tokens: &mut Tokens, names: &dyn Names) -> Result<(), Fault> {
        let kind = loop {
            let (token, span) = (tokens.current(), tokens.span());
            let start = span.start;
            let fault = |message| Fault::new(span.clone(), message);
            let prefix = |operator| Pending::Operator { operator, start };
            match token {
                Token::Symbol("+") => {}
                Token::Symbol("-") => self.pending.push(prefix(Operator::Negate)),
                Token::Symbol("!") => self.pending.push(prefix(Operator::Not)),
                Token::Symbol("(") => self.open(Pending::Bracket { start }, tokens)?,
                Token::Numeral(text) => {
                    break self.push_numeral(numeral_parts(text).map_err(fault)?);
                }
                Token::Name(name) => {
                    let mut ahead = tokens.clone();
                    ahead.advance();
                    let is_call = ahead.current() == Token::Symbol("(");
                    let known = FUNCTIONS.into_iter().find(|function| function.0 == name);
                    // A column may have the name of a function.
                    if let Some(variable) =
                        names.look_up(name).filter(|_| !is_call || known.is_none())
                    {
                        let variable = variable.map_err(fault)?;
                        if let Some(call) = is_call.then(|| names.call(variable)).flatten() {
                            let variable = call.map_err(fault)?;
                            let kind = Type::of(names.kind(variable));
                            tokens.advance();
                            self.open(Pending::Column { variable, kind, start }, tokens)?;
                            tokens.advance();
                            continue;
                        }
                        self.instructions.push(Instruction::Variable(variable));
                        break Type::of(names.kind(variable));
                    }
                    tokens.advance();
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
        };
        self.operands.push(Operand { kind, span: tokens.span(), end: self.instructions.len() });
        tokens.advance();
        Ok(())
    }

    /// A large power of ten stays an instruction, so that sizes are checked before it is built.
    fn push_numeral(&mut self, (significand, exponent): (Number, i64)) -> Type {
        self.instructions.push(Instruction::Constant(significand));
        if exponent != 0 {
            let scale = if exponent > 0 { Operator::Multiply } else { Operator::Ratio };
            self.instructions
                .extend([10, exponent.abs()].map(|word| Instruction::Constant(word.into())));
            self.instructions.extend([Operator::Power, scale].map(Instruction::Apply));
        }
        if exponent < 0 { Type::Fraction } else { Type::Integer }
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
                (Some(Pending::Call { function, arguments, .. }), Token::Symbol(",")) => {
                    if *function == Operator::If {
                        self.instructions
                            .push(Instruction::Branch { is_then: *arguments == 1, skip: 0 });
                    }
                    *arguments += 1;
                }
                (Some(Pending::Column { .. }), Token::Symbol(",")) => {
                    return Err(tokens.fault("a column takes one argument, which is another n"));
                }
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
        if matches!(operator, Operator::And | Operator::Or) {
            self.instructions
                .push(Instruction::ShortCircuit { deciding: operator == Operator::Or, skip: 0 });
        } else if operator == Operator::Remainder
            && let Some(&Instruction::Apply(power @ (Operator::Power | Operator::Raise))) =
                self.instructions.last()
        {
            self.instructions.pop();
            operator = if power == Operator::Power {
                Operator::PowerModulo
            } else {
                Operator::RaiseModulo
            };
        }
        self.pending.push(Pending::Operator { operator, start: tokens.span().start });
        Ok(())
    }

    /// Applies the waiting operators that bind tighter than `level`, as far as a bracket.
    fn reduce_above(&mut self, level: u8) -> Result<(), Fault> {
        while let Some(&Pending::Operator { operator, start }) = self.pending.last()
            && precedence(operator) > level
        {
            self.pending.pop();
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
                    let noun = if needed == 1 { "argument" } else { "arguments" };
                    let more = if takes_more { " or more" } else { "" };
                    let message =
                        format!("{name} takes {needed} {noun}{more}, and has {arguments}");
                    return Err(Fault::new(tokens.span_since(start), message));
                }
                (needed..=arguments).try_for_each(|_| self.apply(function, start))?;
                start
            }
            Some(Pending::Column { variable, kind, start }) => {
                let size = self.pop();
                size.require(Type::Real)?;
                let whole = (size.kind != Type::Integer).then_some(Operator::Whole);
                self.instructions.extend(whole.map(Instruction::Apply));
                self.instructions.push(Instruction::Variable(variable));
                self.instructions.push(Instruction::Apply(Operator::At));
                self.operands.push(Operand { kind, end: self.instructions.len(), ..size });
                start
            }
            Some(Pending::Bracket { start }) => start,
            _ => unreachable!("operators were reduced as far as the bracket"),
        };
        let inside = self.pop();
        self.operands.push(Operand { span: tokens.span_since(start), ..inside });
        Ok(())
    }

    fn apply(&mut self, operator: Operator, start: usize) -> Result<(), Fault> {
        // The `a^b` of `a^b % m` was typed as one operand.
        let count = if operator == Operator::If { 3 } else { operator.arity().min(2) };
        let mut operands = self.operands.split_off(self.operands.len() - count);
        // A type follows from the text, so only a minus sign can make a power of integers a fraction.
        if operator == Operator::Power
            && self.instructions.last() == Some(&Instruction::Apply(Operator::Negate))
        {
            operands[0].kind = operands[0].kind.max(Type::Fraction);
        }
        let (kind, operators) = types::resolve(operator, &operands)?;
        let span = start.min(operands[0].span.start)..operands[count - 1].span.end;
        let must_be_whole =
            |it: &&Operand| types::needs_integers(operator) && it.kind != Type::Integer;
        for operand in operands.iter().rev().filter(must_be_whole) {
            self.instructions.insert(operand.end, Instruction::Apply(Operator::Whole));
        }
        self.instructions.extend(operators.into_iter().map(Instruction::Apply));
        self.operands.push(Operand { kind, span, end: self.instructions.len() });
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
        ("function", nearest_name(name, functions.into_iter().chain(names.callable())), advice)
    } else {
        ("name", nearest_name(name, names.all()), names.advice())
    };
    // The nearest name is not always the one meant: `ilog2` rounds down.
    let advice = match (name, is_call) {
        ("ln", true) => "the natural logarithm is `log`".to_owned(),
        ("log2", true) => "write log(a)/log(2), or ilog2(a) to round it down".to_owned(),
        ("log10", true) => "write log(a)/log(10)".to_owned(),
        _ => nearest.map_or(advice, |nearest| format!("did you mean `{nearest}`?")),
    };
    format!("unknown {kind} `{}`; {advice}", quoted(name))
}
