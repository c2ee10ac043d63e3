//! Lists that also read as one range whose numbers have thousands commas, such as `1..65,536`.

use crate::engine::expr::{Token, Tokens};

/// The places of the commas between the items of `list`, if each may instead separate thousands.
pub(super) fn commas_before_groups(list: &str) -> Option<Vec<usize>> {
    if list.matches("..").count() != 1 {
        return None;
    }
    let is_digits = |numeral: &str| numeral.bytes().all(|byte| byte.is_ascii_digit());
    let (mut tokens, mut commas, mut depth) = (Tokens::new(list), Vec::new(), 0);
    // Where the last numeral ends that a group of three digits could follow.
    let mut group_end = None;
    while tokens.current() != Token::End {
        let (token, span) = (tokens.current(), tokens.span());
        tokens.advance();
        match (token, tokens.current()) {
            (Token::Symbol("("), _) => depth += 1,
            (Token::Symbol(")"), _) => depth -= 1,
            (Token::Numeral(digits), _) if digits.len() <= 3 && is_digits(digits) => {
                group_end = Some(span.end);
            }
            (Token::Symbol(","), next) if depth == 0 => {
                let is_group = matches!(next, Token::Numeral(d) if d.len() == 3 && is_digits(d));
                if !is_group || group_end != Some(span.start) || tokens.span().start != span.end {
                    return None;
                }
                commas.push(span.start);
            }
            _ => {}
        }
    }
    (!commas.is_empty()).then_some(commas)
}

pub(super) fn replaced(list: &str, commas: &[usize], mark: &str) -> String {
    let starts = [0].into_iter().chain(commas.iter().map(|comma| comma + 1));
    let ends = commas.iter().copied().chain([list.len()]);
    starts.zip(ends).map(|(start, end)| &list[start..end]).collect::<Vec<_>>().join(mark)
}
