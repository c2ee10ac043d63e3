//! `josephus plot`.

use std::path::PathBuf;

use same_file::Handle;

use super::meter::say;
use crate::engine::input::Lines;
use crate::engine::{ensure_open_to_picture, files};
use crate::tools::plot::{
    Canvas, Curves, Format, Heights, Histogram, Limits, Points, Series, Size, Variable, chart,
};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..2000 | josephus plot - -x n -y p -o steps.png
  josephus survivor -n 1..200 -p 1..200 | josephus plot - -x n -y p -z survivor -o map.svg
  josephus oeis A081614 --terms 2000 | josephus plot - -x index -y value --log-y -o growth.svg
  josephus least-step -n 1..2000 | josephus plot - -x n -y p --curve 'n*log(n)' -o bound.png
  josephus least-step -n 1..2000 --add 'r=p/n' | josephus plot - -x r --histogram -o r.png";

const USUAL_SIZE: Size = Size { width: 960, height: 600 };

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
    /// Show how the x column's values are distributed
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
    /// Scale the histogram's bars to a total area of 1
    #[arg(long, requires = "histogram", conflicts_with = "y")]
    density: bool,
    /// Draw this formula in the x column's name, such as 'n*log(n)'; it may be repeated
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    curve: Vec<String>,
    /// What the legend calls each curve, in order [default: its formula]
    #[arg(long, value_name = "TEXT", requires = "curve", allow_hyphen_values = true)]
    curve_label: Vec<String>,
    /// Show only this part of the x axis: 0..2.5, 100..
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    x_limits: Option<String>,
    /// Show only this part of the y axis
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    y_limits: Option<String>,
    /// Show only this part of the colour scale
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true, requires = "z", conflicts_with_all = ["histogram", "by", "lines"])]
    z_limits: Option<String>,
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
    /// The size of the text [default: 13, and more in a larger picture]
    #[arg(long, value_name = "PIXELS")]
    text_size: Option<u32>,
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
        let canvas = Canvas::new(self.size, USUAL_SIZE, self.text_size)?;
        let curves = Curves::parse(&self.curve, &self.curve_label, &self.x)?;
        let limits = Limits::parse('x', self.x_limits.as_deref(), self.log_x)?;
        let x = Variable {
            column: &self.x,
            label: self.x_label.as_deref(),
            is_log: self.log_x,
            limits,
        };
        let (label, is_log) = (self.y_label.as_deref(), self.log_y);
        let limits = Limits::parse('y', self.y_limits.as_deref(), is_log)?;
        let title = self.title.as_deref().filter(|title| !title.is_empty());
        let scene = if let Some(column) = &self.y {
            let mut variables = vec![x, Variable { column, label, is_log, limits }];
            if let Some(column) = &self.z {
                let limits = Limits::parse('z', self.z_limits.as_deref(), self.log_z)?;
                variables.push(Variable { column, label: None, is_log: self.log_z, limits });
            }
            let series = Series::new(self.by, self.lines);
            chart(
                Points::read(Lines::open(&self.file)?, &variables, series)?,
                &curves,
                title,
                canvas,
            )?
        } else {
            let heights = Heights { label, is_log, is_density: self.density, limits };
            Histogram::read(Lines::open(&self.file)?, &[x], self.bins)?
                .draw(&heights, &curves, title, canvas)?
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
