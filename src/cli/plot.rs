//! `josephus plot`.

use std::path::PathBuf;

use same_file::Handle;

use super::meter::say;
use crate::engine::input::Lines;
use crate::engine::{ensure_open_to_picture, files};
use crate::tools::plot::{Curves, Format, Histogram, Points, Series, Size, Variable, chart};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..2000 | josephus plot - -x n -y p -o steps.png
  josephus survivor -n 1..200 -p 1..200 | josephus plot - -x n -y p -z survivor -o map.svg
  josephus oeis A081614 --terms 2000 | josephus plot - -x index -y value --log-y -o growth.svg
  josephus least-step -n 1..2000 | josephus plot - -x n -y p --curve 'n*log(n)' -o bound.png
  josephus least-step -n 1..2000 --add 'r=p/n' | josephus plot - -x r --histogram -o r.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Plot {
    /// A table, or a b-file (whose columns are `index` and `value`); - is standard input
    file: PathBuf,
    /// The column across
    #[arg(short, value_name = "COLUMN")]
    x: String,
    /// The column up
    #[arg(short, value_name = "COLUMN", required_unless_present = "histogram")]
    y: Option<String>,
    /// The column shown as colour, which makes a heat map
    #[arg(short, value_name = "COLUMN")]
    z: Option<String>,
    /// Give each value of this column its own colour, with a legend; short series are joined
    #[arg(long, value_name = "COLUMN", conflicts_with = "z")]
    by: Option<String>,
    /// Join the points, from left to right
    #[arg(long, conflicts_with = "z")]
    lines: bool,
    /// Show how the values of the x column are distributed
    #[arg(long, conflicts_with_all = ["y", "z", "by", "lines", "log_z"])]
    histogram: bool,
    /// The histogram's number of bars [default: chosen to suit the values]
    #[arg(
        long,
        value_name = "K",
        requires = "histogram",
        conflicts_with = "y",
        value_parser = clap::value_parser!(u32).range(1..=4000)
    )]
    bins: Option<u32>,
    /// Draw this formula in the x column's name, such as 'n*log(n)'; it may be repeated
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    curve: Vec<String>,
    /// Use a logarithmic x axis
    #[arg(long)]
    log_x: bool,
    /// Use a logarithmic y axis
    #[arg(long)]
    log_y: bool,
    /// Use a logarithmic colour scale
    #[arg(long, requires = "z")]
    log_z: bool,
    /// A line of text above the plot
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The name of the x axis [default: the column's]
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    /// The name of the y axis [default: the column's]
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x600")]
    size: Size,
    /// The picture to write: NAME.svg or NAME.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace FILE even if it is not a picture that josephus drew
    #[arg(long)]
    overwrite: bool,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        let format = Format::of(&self.output)?;
        self.ensure_input_is_kept()?;
        let ensure_open = || ensure_open_to_picture(&self.output, self.overwrite);
        ensure_open()?;
        let curves = Curves::parse(&self.curve, &self.x)?;
        let axes = [
            (Some(&self.x), self.x_label.as_deref(), self.log_x),
            (self.y.as_ref(), self.y_label.as_deref(), self.log_y),
            (self.z.as_ref(), None, self.log_z),
        ];
        let variables: Vec<Variable> = (axes.into_iter())
            .filter_map(|(column, label, is_log)| Some(Variable { column: column?, label, is_log }))
            .collect();
        let (lines, title) = (Lines::open(&self.file)?, self.title.as_deref());
        let scene = if self.histogram {
            let histogram = Histogram::read(lines, &variables, self.bins)?;
            histogram.draw(self.y_label.as_deref(), self.log_y, &curves, title, self.size)?
        } else {
            let points = Points::read(lines, &variables, Series::new(self.by, self.lines))?;
            chart(points, &curves, title, self.size)?
        };
        // Once more, as the table may have been hours in coming.
        ensure_open()?;
        format.notes(&scene).iter().for_each(say);
        files::replace(&self.output, &format.render(&scene)?)
    }

    fn ensure_input_is_kept(&self) -> Result<()> {
        let is_input = if self.file.as_os_str() == "-" {
            let is_stdin = |output| Handle::stdin().is_ok_and(|input| input == output);
            self.output.is_file() && Handle::from_path(&self.output).is_ok_and(is_stdin)
        } else {
            files::are_one_file(&self.file, &self.output)
        };
        if is_input {
            let name = self.output.display();
            return Err(Error::bad_input(format!(
                "-o: {name} is the table to be plotted; choose another name"
            )));
        }
        Ok(())
    }
}
