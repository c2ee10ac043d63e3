//! From the bytes of a file to UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub(crate) type Source = Box<dyn Read + Send>;

const GZIP_MARK: &[u8] = b"\x1F\x8B";

/// Unpacks gzip and obeys a byte-order mark, going by the contents and never by the file's name.
pub(super) fn decode(mut source: Source) -> io::Result<Source> {
    let mut start = Vec::new();
    source.by_ref().take(GZIP_MARK.len() as u64).read_to_end(&mut start)?;
    let is_packed = start == GZIP_MARK;
    source = Box::new(Cursor::new(start).chain(source));
    if is_packed {
        source = Box::new(Gzip(MultiGzDecoder::new(source)));
    }
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)))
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
