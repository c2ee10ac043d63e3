//! `josephus plot`.

use std::path::PathBuf;

use same_file::Handle;

use super::meter::say;
use crate::engine::files;
use crate::engine::input::Lines;
use crate::tools::plot::{Format, Points, Series, Size, Variable, chart};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..2000 | josephus plot - -x n -y p -o steps.png
  josephus survivor -n 1..200 -p 1..200 | josephus plot - -x n -y p -z survivor -o map.svg
  josephus oeis A081614 --terms 2000 | josephus plot - -x index -y value --log-y -o growth.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Plot {
    /// A table, or a b-file (whose columns are `index` and `value`); - is standard input
    file: PathBuf,
    /// The column across
    #[arg(short, value_name = "COLUMN")]
    x: String,
    /// The column up
    #[arg(short, value_name = "COLUMN")]
    y: String,
    /// The column shown as colour, which makes a heat map
    #[arg(short, value_name = "COLUMN")]
    z: Option<String>,
    /// Give each value of this column its own colour, with a legend; short series are joined
    #[arg(long, value_name = "COLUMN", conflicts_with = "z")]
    by: Option<String>,
    /// Join the points, from left to right
    #[arg(long, conflicts_with = "z")]
    lines: bool,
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
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x600")]
    size: Size,
    /// The picture to write: NAME.svg or NAME.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        let format = Format::of(&self.output)?;
        self.ensure_input_is_kept()?;
        let axes = [
            (Some(&self.x), self.log_x),
            (Some(&self.y), self.log_y),
            (self.z.as_ref(), self.log_z),
        ];
        let variables: Vec<Variable> = (axes.into_iter())
            .filter_map(|(column, is_log)| Some(Variable { column: column?, is_log }))
            .collect();
        let points =
            Points::read(Lines::open(&self.file)?, &variables, Series::new(self.by, self.lines))?;
        points.notes.iter().for_each(say);
        let scene = chart(points, self.title.as_deref(), self.size);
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
