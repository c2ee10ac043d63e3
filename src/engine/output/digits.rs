//! Machine words in decimal, eight digits at a time.

/// `write` may overwrite this many bytes.
pub(super) const ROOM: usize = 24;

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The four digits of each number below 10,000, one a byte, the first in the lowest.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut x = 0;
    while x < 10_000 {
        table[x as usize] =
            (x / 1000) | ((x / 100 % 10) << 8) | ((x / 10 % 10) << 16) | ((x % 10) << 24);
        x += 1;
    }
    table
};

/// Writes `word` at the start of `out`, and gives the number of its digits.
#[inline(always)]
pub(super) fn write(word: u64, out: &mut [u8]) -> usize {
    if word < EIGHT_DIGITS { write_short(word, out) } else { write_long(word, out) }
}

#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    let (high, low) = (word as u32 / 10_000, word as u32 % 10_000);
    u64::from(FOUR_DIGITS[high as usize]) | u64::from(FOUR_DIGITS[low as usize]) << 32
}

#[inline(always)]
fn write_short(word: u64, out: &mut [u8]) -> usize {
    let digits = eight_digits(word);
    // The last digit stays, so that 0 is written as "0".
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    out[..8].copy_from_slice(&((digits | ASCII_ZEROS) >> (8 * leading_zeros)).to_le_bytes());
    8 - leading_zeros as usize
}

fn write_long(word: u64, out: &mut [u8]) -> usize {
    let at = write(word / EIGHT_DIGITS, out);
    let digits = eight_digits(word % EIGHT_DIGITS) | ASCII_ZEROS;
    out[at..at + 8].copy_from_slice(&digits.to_le_bytes());
    at + 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library_at_every_length() {
        let seams = (0..20).flat_map(|power| [0, 1, 2].map(|by| 10u64.pow(power) - 1 + by));
        let scattered = (0..50_000u64).map(|i| i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (i % 64));
        for word in seams.chain(scattered).chain(0..20_000).chain([u64::MAX]) {
            let mut out = [0; ROOM];
            let len = write(word, &mut out);
            assert_eq!(out[..len], *word.to_string().as_bytes());
        }
    }
}
