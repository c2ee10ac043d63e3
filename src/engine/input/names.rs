//! The names of cards, as people type a stack or save it.

use super::layout::{is_cell_error, is_decoration};
use super::{Lines, excerpt, is_digits};
use crate::limits::ensure_memory;
use crate::{Error, Result};

const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// Words that head a column of cards, or of their places, or that mark a title.
const HEADINGS: [&str; 18] = [
    "card", "cards", "name", "names", "deck", "stack", "pile", "order", "position", "pos", "place",
    "index", "number", "no", "nr", "id", "value", "sep",
];

/// A name, and its copies in a job.
const BYTES_A_NAME: f64 = 250.0;

/// The names in a list such as `AS,2D`, `AS 2D` or `['AS', '2D']`.
pub(crate) fn typed_names(text: &str) -> Result<Vec<&str>> {
    ensure_no_gap(text)?;
    pieces(text).map(checked).collect()
}

/// The names in a file, with a space between each two. `tell` hears of what was left out.
pub(crate) fn names_in_file(mut file: Lines, tell: impl Fn(String)) -> Result<String> {
    let (mut lines, mut names) = (Vec::new(), 0);
    while file.advance()? {
        let text = file.text().trim();
        let is_comment = text.starts_with('#') && !is_cell_error(text) && !is_header(text);
        let text = text.split(" # ").next().unwrap_or_default();
        if !is_comment && !is_decoration(text) && words(text).next().is_some() {
            lines.push((file.number(), text.to_owned()));
            let before = names;
            names += words(text).count();
            if names >> 16 > before >> 16 {
                ensure_memory(BYTES_A_NAME * names as f64, "the deck")?;
            }
        }
    }
    let name = file.name();
    let locate = |(line, error): (u64, Error)| error.about(format!("{name}, line {line}"));
    if lines.iter().all(|(_, text)| is_header(text)) {
        return Err(Error::bad_input("the file has no names; list the cards in it").about(name));
    }
    let (heading, rows) = lines.split_at(heading_lines(&lines).map_err(locate)?);
    let (cards, is_numbered) = cards(rows, heading.last()).map_err(locate)?;
    for (line, text) in heading {
        tell(format!("{name}, line {line}: `{}` is read as a heading", excerpt(text)));
    }
    if is_numbered {
        tell(format!("{name}: the numbers that count its cards are left out"));
    }
    Ok(cards.join(" "))
}

/// A line's number, and its text.
type Line = (u64, String);

/// An error comes with the number of its line.
type Parsed<T> = std::result::Result<T, (u64, Error)>;

fn pieces(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_break = |c: char| c.is_whitespace() || ",;|[]{}\"'“”‘’".contains(c);
    text.split(is_break).filter(|piece| !piece.is_empty())
}

/// The pieces of a line, less any bullets.
fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    pieces(text).filter(|piece| !piece.chars().all(|c| "-–*•=".contains(c)))
}

fn checked(word: &str) -> Result<&str> {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(word);
    }
    Err(Error::bad_input(format!(
        "`{}` is no name of a card; write each in ASCII letters and digits, as in AS,10D,Joker",
        excerpt(word)
    )))
}

/// The fields between separators, from the first that has a word to the last.
fn fields(text: &str) -> Vec<&str> {
    // Tabs only pad where there is another separator.
    let separators = &SEPARATORS[..if text.contains([',', ';', '|']) { 3 } else { 4 }];
    let is_blank = |field: &&str| words(field).next().is_none();
    let mut fields = Vec::from_iter(text.split(separators).skip_while(is_blank));
    while fields.pop_if(|field| is_blank(field)).is_some() {}
    fields
}

fn ensure_no_gap(text: &str) -> Result<()> {
    match fields(text).iter().all(|field| words(field).next().is_some()) {
        true => Ok(()),
        false => Err(Error::bad_input("a name is empty; fill it in, or remove its separator")),
    }
}

fn is_heading(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    HEADINGS.iter().any(|heading| heading.eq_ignore_ascii_case(word))
}

/// Such as `card` or `#,card_name`.
fn is_header(text: &str) -> bool {
    let mut parts = words(text).flat_map(|word| word.split('_')).filter(|&part| part != "#");
    !is_decoration(text) && parts.clone().next().is_some() && parts.all(is_heading)
}

/// Whether it is a word of a language, where a card such as `AS` or `10D` is a code.
fn is_prose(word: &str) -> bool {
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    letters > 3 && !word.to_ascii_lowercase().contains("joker")
}

/// Such as `AS`, `10d`, `Th` or `Joker2`.
fn is_playing_card(word: &str) -> bool {
    match word.to_ascii_uppercase().as_bytes() {
        [b'1'..=b'9' | b'T' | b'Q' | b'K' | b'A', suit] | [b'1', b'0'..=b'3', suit] => {
            b"CDHS".contains(suit)
        }
        // A jack, or a joker such as `JK` or `J2`.
        [b'J', _] => true,
        other => other.windows(5).any(|part| part == b"JOKER"),
    }
}

/// Above or below a stack of playing cards, other words are more likely a label than cards: a
/// title, or the `x` and `0` with which R and pandas head a column.
fn ensure_no_label(rows: &[Line]) -> Parsed<()> {
    let is_other = |(_, text): &&Line| !words(text).any(is_playing_card);
    let above = rows.iter().take_while(is_other).count();
    let below = rows[above..].iter().rev().take_while(is_other).count();
    let count = |rows: &[Line]| rows.iter().flat_map(|(_, text)| words(text)).count();
    let stack = &rows[above..rows.len() - below];
    let is_stack = stack.iter().flat_map(|(_, text)| words(text)).all(is_playing_card);
    match rows.iter().find(is_other).filter(|_| is_stack && 2 * count(stack) > count(rows)) {
        Some((line, text)) => {
            let problem = format!(
                "`{}` may be a label or cards; put `# ` before a label, or write all the cards on one line",
                excerpt(text)
            );
            Err((*line, Error::bad_input(problem)))
        }
        None => Ok(()),
    }
}

/// How many lines come before the cards. One that may be either is refused.
fn heading_lines(lines: &[Line]) -> Parsed<usize> {
    let is_coded = |(_, text): &Line| !is_header(text) && !words(text).any(is_prose);
    let is_title = |text: &str| {
        let is_sentence = words(text).count() > 1 && fields(text).len() == 1;
        is_header(text) || text.ends_with(':') || (is_sentence && words(text).any(is_heading))
    };
    let opening = lines.iter().take((lines.len() - 1).min(4)).take_while(|line| !is_coded(line));
    let opening = &lines[..opening.count()];
    let sure = opening.iter().rposition(|(_, text)| is_title(text)).map_or(0, |last| last + 1);
    match opening.get(sure) {
        Some((line, text)) if lines[opening.len()..].iter().all(is_coded) && !has_a_code(text) => {
            let problem = format!(
                "`{}` may be a heading or cards; put `# ` before a heading, or join cards to the next line with a comma",
                excerpt(text)
            );
            Err((*line, Error::bad_input(problem)))
        }
        _ => Ok(sure),
    }
}

/// Whether the line has a card such as `2D`, or begins with its number.
fn has_a_code(text: &str) -> bool {
    let is_code = |word: &str| {
        !is_prose(word) && !is_digits(word) && word.contains(|c: char| c.is_ascii_digit())
    };
    let most_are_short =
        2 * words(text).filter(|word| word.len() > 3).count() < words(text).count();
    words(text).any(is_code) || words(text).next().is_some_and(is_digits) || most_are_short
}

/// The words of a line, where `1.AS` is two.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    words(text).flat_map(|word| word.split_inclusive(['.', ')', ':']))
}

/// The number in `7`, `7.`, `7)`, `(7)` or `7:`.
fn place(word: &str) -> Option<usize> {
    word.trim_start_matches('(').trim_end_matches(['.', ')', ':']).parse().ok()
}

/// Whether they are `1..=len` or `0..len`, in any order.
fn are_places<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut places = Vec::from_iter(words.map(place));
    places.sort_unstable();
    (0..2).any(|start| places.iter().zip(start..).all(|(&place, at)| place == Some(at)))
}

/// The cards of a numbered stack that is printed with several to a line, as in `1 4C 27 2C`.
fn cards_by_number(rows: &[Line]) -> Option<Vec<&str>> {
    let all = Vec::from_iter(rows.iter().flat_map(|(_, text)| parts(text)));
    let mut pairs = Vec::from_iter(all.chunks(2));
    let is_numbered = pairs.len() > rows.len()
        && pairs.iter().all(
            |pair| matches!(pair, [_, card] if is_playing_card(card) && checked(card).is_ok()),
        )
        && are_places(pairs.iter().map(|pair| pair[0]));
    pairs.sort_by_key(|pair| place(pair[0]));
    is_numbered.then(|| pairs.iter().map(|pair| pair[1]).collect())
}

/// Whether every name has a number, beside it or on a line of numbers, that may be its place.
fn may_have_places(rows: &[Line]) -> bool {
    let all = Vec::from_iter(rows.iter().flat_map(|(_, text)| words(text)));
    let numbers = Vec::from_iter(all.iter().copied().filter(|word| is_digits(word)));
    let alternate = all.windows(2).all(|pair| is_digits(pair[0]) != is_digits(pair[1]));
    let is_of_one_sort = |(_, text): &Line| {
        words(text).count() > 1 && (words(text).all(is_digits) || !words(text).any(is_digits))
    };
    numbers.len() > 2
        && 2 * numbers.len() == all.len()
        && (alternate || rows.iter().all(is_of_one_sort))
        && are_places(numbers.into_iter())
}

/// The cards of `rows`, and whether each had its number beside it.
fn cards<'a>(rows: &'a [Line], header: Option<&Line>) -> Parsed<(Vec<&'a str>, bool)> {
    let refuse = |line: u64, problem: &str| Err((line, Error::bad_input(problem)));
    if let Some(cards) = cards_by_number(rows) {
        return Ok((cards, true));
    }
    let all = rows.iter().flat_map(|(line, text)| parts(text).map(move |word| (*line, word)));
    let all = Vec::from_iter(all);
    let with_width = |width| rows.iter().filter(|(_, text)| parts(text).count() == width).count();
    let column = |first: usize| all.iter().skip(first).step_by(2);
    let counts = |first: usize| {
        let counts_from =
            |start| column(first).zip(start..).all(|(it, at)| place(it.1) == Some(at));
        all.len() % 2 == 0 && (counts_from(1) || counts_from(0))
    };
    let is_in_pairs = rows.len() > 1 && with_width(2) == rows.len();
    let is_marked = column(0).all(|(_, word)| !is_digits(word));
    let numbers = match () {
        _ if (is_in_pairs || is_marked) && counts(0) => Some(0),
        _ if is_in_pairs && counts(1) => Some(1),
        _ => None,
    };
    let is_card = |&(at, _): &(usize, _)| numbers != Some(at % 2);
    let checked_at = |(_, &(line, word))| checked(word).map_err(|error| (line, error));
    let cards: Parsed<_> = all.iter().enumerate().filter(is_card).map(checked_at).collect();
    if numbers.is_some() {
        return Ok((cards?, true));
    }
    let is_numbered = |(_, text): &&Line| parts(text).next().and_then(place).is_some();
    let has_a_name = all.iter().any(|(_, word)| place(word).is_none());
    if rows.len() > 2
        && rows.iter().all(|row| is_numbered(&row))
        && has_a_name
        && with_width(1) < rows.len() / 2
    {
        let odd = rows.iter().zip(1..).find(|((_, text), at)| {
            parts(text).count() != 2 || parts(text).next().and_then(place) != Some(*at)
        });
        let line = odd.map_or(rows[0].0, |((line, _), _)| *line);
        return refuse(
            line,
            "the lines seem numbered, but not as 1, 2, 3, ... with one card each; correct them, or remove the numbers",
        );
    }
    if let Some((line, _)) = header.filter(|(_, text)| fields(text).len() > 1) {
        return refuse(*line, "this is a table of several columns; keep only that of the cards");
    }
    if may_have_places(rows) {
        return refuse(
            rows[0].0,
            "the numbers may be cards, or the places of the cards; remove them, or type the names in place of the file",
        );
    }
    for (line, text) in rows {
        ensure_no_gap(text).map_err(|error| (*line, error))?;
    }
    // Where lines or separators part the names, a space is inside one.
    let is_column = 2 * with_width(1) > rows.len();
    for (line, text) in rows {
        let fields = fields(text);
        let is_stray = is_column && *line != rows[0].0;
        let pieces = if is_stray { &[text.as_str()][..] } else { &fields };
        let spaced = pieces.iter().find(|field| words(field).count() > 1);
        if let Some(field) = spaced.filter(|_| is_column || fields.len() > 1) {
            let field = excerpt(field.trim());
            return refuse(
                *line,
                &format!(
                    "`{field}` may be one card or several; write a name without spaces, and separate all names alike"
                ),
            );
        }
    }
    let cards = cards?;
    ensure_no_label(rows).map(|()| (cards, false))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        names_in_file(Lines::new("stack", Box::new(std::io::Cursor::new(text.to_owned())))?, drop)
    }

    #[test]
    fn a_stack_is_the_same_however_it_is_saved() {
        for text in [
            "AS 10 007 Joker",
            "\u{FEFF}AS\r\n\r\n10\r\n007\r\nJoker\r\n,,\r\n",
            "AS;10;007;Joker;",
            "AS\t10\n007\tJoker",
            "['AS', '10',\n '007', 'Joker']",
            "\"Card\"\n\"AS\"\n\"10\"\n\"007\"\n\"Joker\"",
            "My stack (2020)\n\nAS, 10, 007, Joker",
            "# from the top\n- AS\n- 10\n- 007\n- Joker # wild",
            "1. AS\n2. 10\n3. 007\n4. Joker",
            "1)AS 2)10 3)007 4)Joker",
            "Mnemonica\nposition;card\n1;AS\n2;10\n3;007\n4;Joker",
            "| # | Card |\n| --- | --- |\n| 1 | AS |\n| 2 | 10 |\n| 3 | 007 |\n| 4 | Joker |",
            "#,card\n0,AS\n1,10\n2,007\n3,Joker",
            "AS,1\n10,2\n007,3\nJoker,4",
        ] {
            assert_eq!(read(text).as_deref(), Ok("AS 10 007 Joker"), "{text}");
        }
        for names in ["Joker AS 2D", "Alice Bob Carol", "1 2 3 4", "NA true 1E5", "2 A 3 K"] {
            assert_eq!(read(&names.replace(' ', "\n")).as_deref(), Ok(names));
        }
    }

    #[test]
    fn a_stack_printed_in_columns_is_read_by_its_numbers() {
        for text in ["1 4C 2 2H 3 7D 4 3C", "1 4C 3 7D\n2 2H 4 3C", "1. 4C\t4. 3C\n2. 2H\n3. 7D"] {
            assert_eq!(read(text).as_deref(), Ok("4C 2H 7D 3C"), "{text}");
        }
    }

    #[test]
    fn other_names_may_stand_among_playing_cards() {
        for text in ["4C\nBlank\n2H\n7D", "x,4C,2H,7D", "4C\n2H\n7D\nJK", "1,2,3,A,B,C"] {
            assert_eq!(read(text), Ok(text.replace(['\n', ','], " ")));
        }
    }

    #[test]
    fn what_may_be_misread_is_refused() {
        for (text, cause) in [
            ("Mnemonica\n4C\n2H", "line 1: `Mnemonica` may be a heading"),
            ("Si Stebbins\nAC 4H 7S", "line 1: `Si Stebbins` may be a heading"),
            ("AS\nRed Joker\n2D", "line 2: `Red Joker` may be one card"),
            ("1 AS\n2 2D\n4 3H", "line 3: the lines seem numbered"),
            ("card,value\nAS,14\nKD,13", "line 1: this is a table"),
            ("Top to bottom\nAC 4H 7S\n10D KC 3H", "line 1: `Top to bottom` may be a label"),
            ("\"x\"\n\"4C\"\n\"2H\"", "line 1: `\"x\"` may be a label"),
            ("0\n4C\n2H", "line 1: `0` may be a label"),
            ("4C\n2H\nBottom", "line 3: `Bottom` may be a label"),
            ("1,2,3\n4C,2H,7D", "the numbers may be cards"),
            ("2H,2\n4C,1\n7D,3", "the numbers may be cards"),
            ("1\n4C\n2\n2H\n3\n7D", "the numbers may be cards"),
            ("AS,,2D", "a name is empty"),
            ("A♠\n2♠", "line 1: `A♠` is no name"),
            ("AS\n#N/A\n2D", "line 2: `#N/A` is no name"),
            ("AS\n2D\tlow\n3H", "may be one card"),
            ("card", "has no names"),
            ("# nothing", "has no names"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
