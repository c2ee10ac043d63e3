//! The formats `markdown` and `latex`: a table for a page or a paper.
//!
//! No column is padded, so each row is written as soon as it is known.

use super::{Format, Heading};
use crate::engine::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Markup {
    Markdown,
    Latex,
}

impl Markup {
    pub fn of(format: Format) -> Option<Self> {
        match format {
            Format::Markdown => Some(Self::Markdown),
            Format::Latex => Some(Self::Latex),
            _ => None,
        }
    }

    /// What comes before the first row.
    pub fn open(self, headings: &[Heading], has_header: bool, out: &mut Vec<u8>) {
        let alignments = |[left, right]: [&'static str; 2]| {
            let is_text = |heading: &Heading| matches!(heading.kind, Kind::List | Kind::Text);
            Vec::from_iter(headings.iter().map(|each| if is_text(each) { left } else { right }))
        };
        let rule = match self {
            Self::Markdown => format!("| {} |\n", alignments([":--", "--:"]).join(" | ")),
            Self::Latex => {
                let columns = alignments(["l", "r"]).concat();
                out.extend(format!("\\begin{{tabular}}{{{columns}}}\n").bytes());
                "\\hline\n".to_owned()
            }
        };
        if has_header {
            self.row(Vec::from_iter(headings.iter().map(Heading::name)).join("\t").as_bytes(), out);
            out.extend(rule.bytes());
        }
    }

    /// The row of `line`, which has tabs between its fields.
    pub fn row(self, line: &[u8], out: &mut Vec<u8>) {
        let [start, between, end] = match self {
            Self::Markdown => ["| ", " | ", " |\n"],
            Self::Latex => ["", " & ", " \\\\\n"],
        };
        out.extend_from_slice(start.as_bytes());
        for (at, &byte) in line.iter().enumerate() {
            match (self, byte) {
                (_, b'0'..=b'9') => out.push(byte),
                (_, b'\t') => out.extend_from_slice(between.as_bytes()),
                (Self::Markdown, _) if b"\\`*_[]<>|&~^$@".contains(&byte) => {
                    out.extend([b'\\', byte]);
                }
                (Self::Markdown, _) => out.push(byte),
                (Self::Latex, _) => latex_character(byte, line.get(at + 1), out),
            }
        }
        out.extend_from_slice(end.as_bytes());
    }

    /// What comes after the last row.
    pub fn close(self, out: &mut Vec<u8>) {
        if self == Self::Latex {
            out.extend_from_slice(b"\\end{tabular}\n");
        }
    }
}

fn latex_character(byte: u8, next: Option<&u8>, out: &mut Vec<u8>) {
    let command = match byte {
        b'&' | b'%' | b'$' | b'#' | b'_' | b'{' | b'}' => return out.extend([b'\\', byte]),
        // The `\\` of the row above would take `[` or `*` for its own, and the rest form ligatures.
        b'[' | b'*' | b'`' | b'\'' => return out.extend([b'{', byte, b'}']),
        b'-' if next == Some(&b'-') => "-{}",
        b'\\' => "\\textbackslash{}",
        b'~' => "\\textasciitilde{}",
        b'^' => "\\textasciicircum{}",
        // The default font has other signs in the places of these.
        b'<' => "\\textless{}",
        b'>' => "\\textgreater{}",
        b'|' => "\\textbar{}",
        b'"' => "\\texttt{\"}",
        _ => return out.push(byte),
    };
    out.extend_from_slice(command.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::input::{Lines, TableReader};

    fn row(markup: Markup, line: &str) -> String {
        let mut out = Vec::new();
        markup.row(line.as_bytes(), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(
            row(Markup::Markdown, "*a*\t[b](c)\tx|y\t<i>\t-1.5"),
            "| \\*a\\* | \\[b\\](c) | x\\|y | \\<i\\> | -1.5 |\n"
        );
        assert_eq!(
            row(Markup::Latex, "[1]\t*\t5% & $x_1$\t\\a--b\t-1.5"),
            "{[}1] & {*} & 5\\% \\& \\$x\\_1\\$ & \\textbackslash{}a-{}-b & -1.5 \\\\\n"
        );
    }

    #[test]
    fn the_reader_gets_every_character_back_from_markdown() {
        let texts = (b'!'..=b'~').map(char::from).map(|c| format!("{c}a{c}{c}"));
        let texts = Vec::from_iter(texts.filter(|text| !text.starts_with('"')));
        let mut out = Vec::new();
        Markup::Markdown.open(&["min_x", "n"].map(Heading::number), true, &mut out);
        for text in &texts {
            Markup::Markdown.row(format!("{text}\t1").as_bytes(), &mut out);
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, out).unwrap();
        let is_header = |names: &[String]| names.contains(&"min_x".to_owned());
        let mut reader =
            TableReader::new(Lines::open(file.path()).unwrap(), "", is_header).unwrap();
        let columns = ["min_x", "n"].map(|name| reader.column(name).unwrap());
        for text in &texts {
            let row = reader.next_row().unwrap().unwrap();
            assert_eq!(columns.map(|column| row.field(column)), [text, "1"]);
        }
    }
}
