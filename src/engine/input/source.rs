//! From the bytes of a file to UTF-8, or to the reason why it holds no text.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub(crate) type Source = Box<dyn Read + Send>;

const SAVE_AS_TEXT: &str = "save it as CSV or plain text";
const UNPACK: &str = "unpack it first (only gzip is read directly)";

const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"PK\x03\x04", "a workbook or a zip archive", SAVE_AS_TEXT),
    (b"\xD0\xCF\x11\xE0", "an Excel or Word document", SAVE_AS_TEXT),
    (b"%PDF-", "a PDF document", SAVE_AS_TEXT),
    (b"\x89PNG", "a PNG picture", "give the text file instead"),
    (b"\xFD7zXZ", "an xz archive", UNPACK),
    (b"\x28\xB5\x2F\xFD", "a zstd archive", UNPACK),
    (b"BZh9", "a bzip2 archive", UNPACK),
    (b"\xFF\xFE\0\0", "UTF-32", "save it as UTF-8"),
];

/// Unpacks gzip and decodes UTF-16, going by the contents and never by the file's name.
pub(super) fn decode(source: Source) -> io::Result<Source> {
    let (mut start, mut source) = peek(source)?;
    if start.starts_with(b"\x1F\x8B") {
        (start, source) = peek(Box::new(Gzip(MultiGzDecoder::new(source))))?;
    }
    if let Some((_, kind, advice)) = SIGNATURES.iter().find(|(mark, ..)| start.starts_with(mark)) {
        return Err(io::Error::other(format!("this is a binary file ({kind}); {advice}")));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(unmarked_utf16(&start)).utf8_passthru(true).strip_bom(true);
    Ok(Box::new(decoder.build(source)))
}

/// Why a file that opens with `line` is not the text that was meant.
pub(super) fn impostor(line: &str) -> Option<&'static str> {
    let start = line.trim_start().chars().take(64).collect::<String>().to_lowercase();
    let is_odd = |c: &char| c.is_control() && !matches!(c, '\t' | '\x0C' | '\x1A' | '\x1B');
    if ["<!doctype", "<html", "<head", "<body", "<?xml", "<!--"]
        .iter()
        .any(|s| start.starts_with(s))
    {
        Some("this is an HTML page, not the data; download the raw text file again")
    } else if start.starts_with("version https://git-lfs") {
        Some("this is a Git LFS pointer, not the data; fetch the file with `git lfs pull`")
    } else if start.starts_with("\\begin{tabular}") {
        Some(
            "this is a LaTeX table, which is not read back; write it as CSV or Markdown (`verify` can compare it with its manifest or --job, without --sample)",
        )
    } else if start.chars().any(|c| is_odd(&c)) {
        Some("this is a binary file; save it as CSV or plain text")
    } else {
        None
    }
}

/// The first bytes, and a source that still begins with them.
fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut start = Vec::new();
    source.by_ref().take(8).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

/// In UTF-16 with no byte-order mark, every other byte of ASCII text is zero.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let fits = |low: usize| {
        start.len() >= 4
            && start.chunks_exact(2).all(|unit| is_text(unit[low]) && unit[1 - low] == 0)
    };
    [UTF_16LE, UTF_16BE].into_iter().enumerate().find(|&(low, _)| fits(low)).map(|(_, found)| found)
}

struct Gzip(MultiGzDecoder<Source>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let advice = "download or compress it again";
            let message = format!("the gzip data is damaged or cut short ({error}); {advice}");
            io::Error::new(error.kind(), message)
        })
    }
}
