//! Pictures: charts of tables, the circle and a shuffle's cycles, as SVG or PNG.
//!
//! Each picture is laid out once, as a [`Scene`], and `render` turns that into either format.

mod axis;
mod bins;
mod canvas;
mod captions;
mod chart;
mod circle;
mod columns;
mod curves;
mod cycles;
mod font;
mod frame;
mod histogram;
mod intervals;
mod limits;
mod points;
mod raster;
mod render;
mod ring;
mod scene;
mod series;

pub(crate) use canvas::{Canvas, Size};
pub(crate) use captions::Captions;
pub(crate) use chart::chart;
pub(crate) use circle::{Count, circle, line};
pub(crate) use columns::Variable;
pub(crate) use curves::Curves;
pub(crate) use cycles::cycles;
pub(crate) use histogram::{Heights, Histogram};
pub(crate) use limits::Limits;
pub(crate) use points::Points;
pub(crate) use render::Format;
pub(crate) use scene::Scene;
pub(crate) use series::Series;
