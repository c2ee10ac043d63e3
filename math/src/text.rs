//! Amounts and users' text, as messages show them.

pub(crate) const SECONDS_IN_A_YEAR: f64 = 365.25 * 86_400.0;

/// A number of bytes, for people to read.
pub fn size(bytes: f64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let mut amount = bytes / 1024.0;
    for unit in units {
        if amount < 1024.0 {
            return format!("{amount:.1} {unit}");
        }
        amount /= 1024.0;
    }
    format!("{} bytes", magnitude(bytes))
}

/// A number of seconds, for people to read.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.1} seconds"),
        ..7_200.0 => format!("{:.0} minutes", seconds / 60.0),
        ..172_800.0 => format!("{:.0} hours", seconds / 3_600.0),
        ..SECONDS_IN_A_YEAR => format!("{:.0} days", seconds / 86_400.0),
        _ => format!("{} years", magnitude(seconds / SECONDS_IN_A_YEAR)),
    }
}

/// An estimated amount, for people to read.
pub fn magnitude(amount: f64) -> String {
    match amount {
        ..10.0 if amount.fract() != 0.0 => format!("{amount:.1}"),
        ..1e6 => format!("{amount:.0}"),
        ..=f64::MAX => format!("{amount:.1e}"),
        _ => "1e308 or more".to_owned(),
    }
}

/// Text for a message, with the middle left out if it is long.
pub fn abridged(text: &str) -> String {
    let letters = text.chars().count();
    if letters <= 120 {
        return text.to_owned();
    }
    let start: String = text.chars().take(50).collect();
    let end: String = text.chars().skip(letters - 50).collect();
    format!("{start}...{end} ({letters} characters)")
}

/// A user's text, cut short and with no control characters, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut shown: String = text.chars().take(SHOWN).map(visible).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    shown
}
