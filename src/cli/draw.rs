//! `josephus draw`.

use std::path::PathBuf;

use num_traits::{One, ToPrimitive};

use super::flags::Group;
use super::meter::{say, say_note};
use crate::engine::range::{RangeSpec, parse_positive};
use crate::engine::{Settings, ensure_open_to_picture, files, read_list_files, text_or};
use crate::math::circle::{Rule, Start};
use crate::math::elimination::{Method, Simulator};
use crate::math::simd::Level;
use crate::tables::counting::Family;
use crate::tables::{Counting, CountingFlags, KindFlags};
use crate::text::excerpt;
use crate::tools::plot::{self, Canvas, Captions, Format, Scene, Size};
use crate::{BigUint, Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus draw circle -n 41 -p 3 -o circle.svg
  josephus draw circle -n 41 -p 3 --turn 20 -o halfway.svg
  josephus draw cycles -n 52 --kind faro-out -o faro.png";

const USUAL_SIZE: Size = Size { width: 800, height: 800 };

/// Past this, seats lie less than a pixel apart in the largest picture.
const MOST_SEATS: u64 = 10_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    #[command(subcommand)]
    subject: Subject,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// The order of leaving, round the circle or along the line
    Circle(Circle),
    /// The cycles of a shuffle
    Cycles(Cycles),
}

#[derive(clap::Args)]
struct Picture {
    /// The number of people, or of cards unless --deck names them
    #[arg(short, value_name = "N", allow_hyphen_values = true)]
    n: Option<String>,
    #[command(flatten)]
    counting: Group<CountingFlags>,
    /// Replace the line of text above the picture
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the text below the picture, and that above it unless --title gives it
    #[arg(long)]
    no_caption: bool,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "800x800")]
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

#[derive(clap::Args)]
struct Circle {
    #[command(flatten)]
    picture: Picture,
    /// Stop after this turn, and show who is still in. May use n
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    turn: Option<String>,
}

#[derive(clap::Args)]
struct Cycles {
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    kinds: Group<KindFlags>,
}

impl Draw {
    pub fn run(mut self) -> Result<()> {
        let (Subject::Circle(Circle { picture, .. }) | Subject::Cycles(Cycles { picture, .. })) =
            &mut self.subject;
        let notes = Settings::new().on_note(say_note).notes;
        read_list_files(&mut picture.counting.0, &notes)?;
        if let Subject::Cycles(cycles) = &mut self.subject {
            read_list_files(&mut cycles.kinds.0, &notes)?;
        }
        let (Subject::Circle(Circle { picture, .. }) | Subject::Cycles(Cycles { picture, .. })) =
            &self.subject;
        let format = Format::of(&picture.output)?;
        ensure_open_to_picture(&picture.output, picture.overwrite)?;
        let scene = match &self.subject {
            Subject::Circle(circle) => circle.scene()?,
            Subject::Cycles(cycles) => cycles.scene()?,
        };
        format.notes(&scene).iter().for_each(say);
        files::replace(&picture.output, &format.render(&scene)?)
    }
}

impl Circle {
    fn scene(&self) -> Result<Scene> {
        let picture = &self.picture;
        let n = picture.seats(None)?;
        let (rule, _, counted) = picture.rule(n, &picture.counting.0.counting()?)?;
        let turn = self.turn.as_deref().map(|text| one_turn(text, n)).transpose()?;
        let simulator = Simulator::new(n, &rule, Method::Auto, Level::best())?;
        let gone = simulator.seats().take(turn.unwrap_or(n) as usize).collect::<Result<_>>()?;
        let shape = if rule.is_in_line() { "line" } else { "circle" };
        let draw = if rule.is_in_line() { plot::line } else { plot::circle };
        let after = turn.map(|turn| format!(", after turn {turn}")).unwrap_or_default();
        let title = format!("A {shape} of {n}, {counted}{after}");
        Ok(draw(
            &plot::Count { n, gone, is_stopped: turn.is_some() },
            &picture.captions(&title),
            picture.canvas()?,
        ))
    }
}

fn one_turn(text: &str, n: u64) -> Result<u64> {
    let turns = RangeSpec::parse("--turn", text)?.at(&n.into())?;
    let only = turns.first().filter(|_| turns.len().is_some_and(|len| len.is_one()));
    only.and_then(|turn| turn.to_u64())
        .filter(|&turn| turn <= n)
        .ok_or_else(|| Error::bad_input(format!("--turn: a drawing shows one turn, from 1 to {n}")))
}

impl Picture {
    fn canvas(&self) -> Result<Canvas> {
        Canvas::new(self.size, USUAL_SIZE, self.text_size)
    }

    fn captions<'a>(&'a self, usual_title: &'a str) -> Captions<'a> {
        let title = self.title.as_deref().or((!self.no_caption).then_some(usual_title));
        Captions { title: title.filter(|title| !title.is_empty()), has_key: !self.no_caption }
    }

    /// `named` is the size of `--deck`.
    fn seats(&self, named: Option<usize>) -> Result<u64> {
        let n = match (&self.n, named) {
            (Some(n), _) => parse_positive("-n", n)?,
            (None, Some(len)) => len.into(),
            (None, None) => return Err(Error::bad_input("-n is missing; give it")),
        };
        let n = n.to_u64().filter(|&n| n <= MOST_SEATS);
        n.ok_or_else(|| {
            Error::bad_input(format!(
                "-n: a drawing holds at most {MOST_SEATS} seats or cards; for more, pipe `eliminate` \
                 into `plot - -x turn -y seat`"
            ))
        })
    }

    /// The one rule that the flags give, its step, and a few words for it.
    fn rule(&self, n: u64, counting: &Counting) -> Result<(Rule, BigUint, String)> {
        let mut p = BigUint::one();
        if let Some(range) = &counting.steps {
            let steps = range.at(&n.into())?;
            let only = steps.first().filter(|_| steps.len().is_some_and(|len| len.is_one()));
            p = only.ok_or_else(|| Error::bad_input("-p: a drawing shows one step, as in -p 3"))?;
        }
        let flags = &self.counting.0;
        let mut words = match (&counting.family, &flags.rules.rule) {
            (_, Some(formula)) if counting.has_p() => format!("counting {formula} with p = {p}"),
            (_, Some(formula)) => format!("counting {formula}"),
            (Family::Step { lives: 1, .. }, _) => format!("step {p}"),
            (Family::Step { lives, .. }, _) => format!("step {p}, {lives} lives each"),
            (Family::Held(_), _) => {
                format!("first count {p}, holding {}", excerpt(text_or(&flags.rules.held, "")))
            }
            (Family::Listed(counts), _) => {
                let [first, second, third] = [1, 2, 3].map(|turn| counts.at_turn(turn));
                format!("counting {first}, {second}, {third}, …")
            }
            _ => format!("counting {}", excerpt(text_or(&flags.counts, ""))),
        };
        let rule = counting.rule_at(&n.into(), &p)?;
        match rule.start() {
            Start::At(seat) if !seat.is_one() => words += &format!(", from seat {seat}"),
            Start::FirstOut(seat) => words += &format!(", seat {seat} first out"),
            _ => {}
        }
        Ok((rule, p, words))
    }
}

impl Cycles {
    fn scene(&self) -> Result<Scene> {
        let Self { picture, kinds: Group(kinds) } = self;
        let (names, times) = (kinds.card_names()?, kinds.times()?);
        let n = picture.seats(names.as_ref().map(|names| names.all().len()))?;
        let labels = match names {
            Some(names) => names.ensure_size(&n.into()).map(|()| names.all().to_vec())?,
            None => (1..=n).map(|card| card.to_string()).collect(),
        };
        let (shuffles, counting) = kinds.shuffles(&picture.counting.0)?;
        let (rule, p, counted) = picture.rule(n, &counting)?;
        let shuffle = shuffles.at(&n.into(), &p)?;
        let mut title = format!("A deck of {n}: the {} shuffle", kinds.names().join(" then "));
        if shuffle.counts() || shuffles.uses_step() {
            title += &format!(", {counted}");
        }
        if rule.is_in_line() {
            title += ", in a line";
        }
        if !times.is_one() {
            title += &format!(", {times} times");
        }
        let permutation = shuffle.deal(n, &rule)?;
        let (captions, order) = (picture.captions(&title), permutation.order());
        Ok(plot::cycles(
            permutation.cycles(),
            &labels,
            &order.to_string(),
            &captions,
            picture.canvas()?,
        ))
    }
}
