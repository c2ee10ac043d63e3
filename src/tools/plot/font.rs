//! The font that is built in.

use std::sync::Once;

use plotters::prelude::IntoFont;
use plotters::style::{FontDesc, FontStyle, register_font};

/// The name of the embedded font, and what an SVG viewer falls back on.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub(super) static FONT: &[u8] = include_bytes!("font/DejaVuSans-subset.ttf");

pub(super) const BITMAP_EMS: f64 = 1.164;

pub(super) fn font(size: f64) -> FontDesc<'static> {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        assert!(register_font(FAMILY, FontStyle::Normal, FONT).is_ok(), "the font is built in");
    });
    (FAMILY, size).into_font()
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    const MEASURED_AT: f64 = 100.0;
    let (width, _) = font(MEASURED_AT * BITMAP_EMS).box_size(text).unwrap_or_default();
    f64::from(width) * size / MEASURED_AT
}
