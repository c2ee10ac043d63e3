//! The text of one flag, read as version 1 read it: for the types of its parts, not their values.

use crate::engine::expr::{Token, Tokens};

/// Version 1 allowed 200 brackets, each of which may hold a few operators that wait.
const MOST_DEPTH: usize = 1000;

/// Of two types, arithmetic gave the later. A condition counts as an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    #[default]
    Integer,
    Fraction,
    Double,
}

/// What the text tells of a part of a formula, or of a column.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub kind: Type,
    /// It may be off by more than its last digits: a double was rounded or compared, or went
    /// through an operation that can magnify its error.
    pub may_be_wrong: bool,
    /// Its sum over the rows may cancel.
    pub may_be_negative: bool,
    /// It needs the value of `p`, and not just whether there is one.
    pub reads_p: bool,
    /// It is an integer in today's language too.
    pub is_whole: bool,
    /// It is an integer below 2^52 or the root of one, which a double's floor gets right.
    pub is_small: bool,
    pub is_positive_numeral: bool,
    /// The place of each `/` that could as well be `//`, if only the floor of this part is used.
    pub floor_slashes: Vec<usize>,
}

/// The places of some `/` in a text.
#[derive(Default)]
pub(super) struct Slashes {
    /// Version 1 rounded these down.
    pub between_integers: Vec<usize>,
    /// Today these mean the same as `//`, as in `floor(n/2)` and `1..n/2`.
    pub under_floors: Vec<usize>,
}

/// Reads a formula, or a list of formulas and ranges. `None` if the text is neither.
pub(super) fn read(text: &str, column: &dyn Fn(&str) -> Part) -> Option<(Part, Slashes)> {
    let mut reader =
        Reader { tokens: Tokens::new(text), column, slashes: Slashes::default(), depth: 0 };
    let (mut whole, mut is_upper_end) = (Part::default(), false);
    loop {
        match reader.tokens.current() {
            Token::End => return Some((whole, reader.slashes)),
            Token::Symbol(mark @ ("," | ":" | ".." | "..=")) => {
                is_upper_end = mark.starts_with("..");
                reader.tokens.advance();
            }
            _ => {
                let mut item = reader.formula(0)?;
                if is_upper_end {
                    reader.take_floor(&mut item);
                }
                whole = Part::made_of(&[whole, item]);
            }
        }
    }
}

impl Part {
    fn made_of(operands: &[Self]) -> Self {
        Self {
            kind: operands.iter().map(|part| part.kind).max().unwrap_or_default(),
            may_be_wrong: operands.iter().any(|part| part.may_be_wrong),
            may_be_negative: operands.iter().any(|part| part.may_be_negative),
            reads_p: operands.iter().any(|part| part.reads_p),
            ..Self::default()
        }
    }
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    column: &'a dyn Fn(&str) -> Part,
    slashes: Slashes,
    depth: usize,
}

const NOT: u8 = 3;
const NEGATION: u8 = 7;

fn precedence(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 4,
        "+" | "-" => 5,
        "*" | "/" | "//" | "%" => 6,
        "^" => 8,
        _ => return None,
    })
}

impl Reader<'_> {
    /// Reads as far as the first operator that binds no tighter than `level`.
    fn formula(&mut self, level: u8) -> Option<Part> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MOST_DEPTH)?;
        let mut left = self.operand()?;
        while let Token::Symbol(symbol) = self.tokens.current()
            && let Some(tightness) = precedence(symbol).filter(|&tightness| tightness > level)
        {
            let at = self.tokens.span().start;
            self.tokens.advance();
            let right = self.formula(tightness - u8::from(symbol == "^"))?;
            left = self.apply(symbol, at, vec![left, right]);
        }
        self.depth -= 1;
        Some(left)
    }

    fn operand(&mut self) -> Option<Part> {
        while self.tokens.take("+") {}
        let token = self.tokens.current();
        self.tokens.advance();
        let (name, operands) = match token {
            Token::Numeral(text) => return Some(numeral(text)),
            Token::Symbol("(") => return self.formula(0).filter(|_| self.tokens.take(")")),
            Token::Symbol("-") => ("negate", vec![self.formula(NEGATION)?]),
            Token::Symbol("!") => ("!", vec![self.formula(NOT)?]),
            Token::Name(name) if self.tokens.take("(") => {
                let mut arguments = vec![self.formula(0)?];
                while self.tokens.take(",") {
                    arguments.push(self.formula(0)?);
                }
                self.tokens.take(")").then_some((name, arguments))?
            }
            Token::Name(name) => return Some((self.column)(name)),
            Token::Symbol(_) | Token::End => return None,
        };
        Some(self.apply(name, 0, operands))
    }

    /// `at` is the place of the operator, if it stands between its operands.
    fn apply(&mut self, name: &str, at: usize, mut operands: Vec<Part>) -> Part {
        let mut result = Part::made_of(&operands);
        let (widest, is_small) = (result.kind, operands[0].is_small);
        if name == "/" && widest == Type::Integer {
            self.slashes.between_integers.push(at);
        }
        result.kind = match name {
            "+" | "-" | "*" | "/" | "%" | "negate" | "abs" | "min" | "max" | "if" => widest,
            "^" if operands[1].kind == Type::Integer => widest,
            "^" | "log" | "exp" | "sqrt" => Type::Double,
            "ratio" => widest.max(Type::Fraction),
            _ => Type::Integer,
        };
        result.may_be_wrong |= match name {
            "*" | "/" | "ratio" | "sqrt" | "negate" | "abs" | "min" | "max" | "if" => false,
            "floor" | "ceil" if is_small => false,
            "^" | "exp" => result.kind == Type::Double,
            _ => widest == Type::Double,
        };
        result.may_be_negative |=
            matches!(name, "-" | "negate") || (name == "log" && widest != Type::Integer);
        result.reads_p &= name != "isempty";
        result.is_small = name == "sqrt" && is_small && widest == Type::Integer;
        result.is_whole = match name {
            "+" | "-" | "*" | "%" | "negate" => operands.iter().all(|part| part.is_whole),
            _ => matches!(name, "//" | "floor" | "ceil" | "isqrt" | "ilog2" | "gcd" | "lcm"),
        };
        result.floor_slashes = self.floor_slashes(name, at, &mut operands);
        result
    }

    fn floor_slashes(&mut self, name: &str, at: usize, operands: &mut [Part]) -> Vec<usize> {
        let of = |part: &mut Part| std::mem::take(&mut part.floor_slashes);
        match (name, operands) {
            ("/", [a, b]) if b.is_positive_numeral => return [of(a), vec![at]].concat(),
            ("/", _) => return vec![at],
            ("+" | "-", [a, b]) if b.is_whole => return of(a),
            ("+", [a, b]) if a.is_whole => return of(b),
            ("min" | "max", all) => return all.iter_mut().flat_map(of).collect(),
            ("floor" | "isqrt" | "ilog2", [a]) => self.take_floor(a),
            ("//", [a, b]) if b.is_positive_numeral => self.take_floor(a),
            ("<=" | ">", [a, b]) if a.is_whole => self.take_floor(b),
            (">=" | "<", [a, b]) if b.is_whole => self.take_floor(a),
            _ => {}
        }
        Vec::new()
    }

    fn take_floor(&mut self, part: &mut Part) {
        self.slashes.under_floors.append(&mut part.floor_slashes);
    }
}

/// A numeral was an integer if its value was whole, as that of `2.5e9` is.
fn numeral(text: &str) -> Part {
    let text = text.replace('_', "");
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let point = digits.find('.').unwrap_or(digits.len());
    let significant = digits.replace('.', "").trim_end_matches('0').len();
    let places = significant as f64 - point as f64 - exponent.parse::<f64>().unwrap_or(0.0);
    let is_whole = significant == 0 || places <= 0.0;
    let kind = if is_whole { Type::Integer } else { Type::Fraction };
    Part { kind, is_whole, is_positive_numeral: is_whole && significant > 0, ..Part::default() }
}
