//! How `verify` and `self-test` check the table.

use super::cost::SECONDS_TO_STEP;
use super::spec::Growing;
use crate::engine::input::fields::{compare, positive};
use crate::engine::{
    Answers, Array, Batch, Checks, FoundRow, RowCheck, Shape, Spec, Trial, Value, text_of,
};
use crate::limits::rough;
use crate::math::growing::{LIMIT, Shuffle};
use crate::text::duration;
use crate::{BigUint, Error, Result};

/// Rows that are checked one by one show no progress, so a longer check says why it is long.
const SILENT_SECONDS: f64 = 10.0;

const CARDS: Shape = Shape::new(&["stage"], &["card"]);
const POSITIONS: Shape = Shape::new(&["card", "stage"], &["position"]);
const BOUNDED_WAITS: Shape = Shape::new(&["card"], &["stage"]);
const WAITS: Shape = Shape {
    if_empty: Some(("stage", "the {} rows with no stage, as no --within says how far to look")),
    ..BOUNDED_WAITS
};

impl Checks for Growing {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Published("--kind guy --stage 1..10", "2, 3, 1, 6, 5, 9, 1, 4, 2, 16"),
            Trial::Published("--kind kimberling --stage 1..10", "1, 3, 5, 4, 10, 7, 15, 8, 20, 9"),
            Trial::Literal("--kind guy --card 1..300 --within 9000"),
            Trial::Literal("--kind guy --stage 1..3000"),
            Trial::Literal("--kind guy --card 1..9000:37 --stage 1..3,8000"),
            Trial::Literal("--kind kimberling --card 1..300 --within 9000"),
            Trial::Literal("--kind kimberling --stage 1..3000"),
            Trial::Literal("--kind kimberling:loro --card 1..100 --within 3000"),
            Trial::Literal("--kind kimberling:roli --card 1..9000:37 --stage 1..3,8000"),
        ]
    }

    /// Of `card` and `stage`, the later is the answer, as it is in the tables that we write, unless
    /// a flag or `position` says otherwise.
    fn shape_of(&self, columns: &[String]) -> Option<Shape> {
        let place = |name| columns.iter().position(|column| column == name);
        let (card, stage) = (place("card")?, place("stage")?);
        let has = |flag| text_of(self, flag).is_some();
        Some(match (has("--card"), has("--stage")) {
            _ if has("--within") => BOUNDED_WAITS,
            (false, false) if place("position").is_some() => POSITIONS,
            (false, false) if card < stage => Shape { is_by_order: true, ..WAITS },
            (false, false) => CARDS,
            (true, false) if !has("--input") => WAITS,
            (false, true) if !has("--input") => CARDS,
            _ => POSITIONS,
        })
    }

    /// Guy's shuffle expels no card, and would follow one to a stage that the table never reached.
    fn guesses(&self, columns: &[String], rows: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        let position = columns.iter().position(|column| column == "position");
        let expels = position.is_some_and(|at| rows.iter().any(|row| row[at].is_empty()));
        let shuffles = Shuffle::all().filter(|&shuffle| !(expels && shuffle == Shuffle::GUY));
        let guess = |shuffle: Shuffle| Box::new(Self::new(shuffle.to_string())) as _;
        Some(shuffles.map(guess).collect())
    }

    fn row_check(&self, shape: &Shape) -> Option<Result<RowCheck>> {
        (shape.facts == WAITS.facts).then(|| {
            let (spec, within) = (self.clone(), self.bound()?);
            let may_be_a_return = self.shuffle()? == Shuffle::GUY && shape.is_by_order;
            Ok(RowCheck::new("a second algorithm", move |row| {
                check_wait(&spec, within, may_be_a_return, row)
            }))
        })
    }
}

/// The card is followed only to the stage that the row names. So the time is known beforehand, and
/// a wrong row is reported even if the true wait is beyond reach.
///
/// In Guy's shuffle a card comes to the top many times, so a row that is no wait `may_be_a_return`.
fn check_wait(
    spec: &Growing,
    within: Option<u64>,
    may_be_a_return: bool,
    row: &FoundRow,
) -> Result<()> {
    let (card, claim) = (positive("card", &row.fields[0])?, &row.fields[1]);
    let named = (!claim.is_empty()).then(|| positive("stage", claim)).transpose()?;
    let bounds = named.iter().cloned().chain(within.map(BigUint::from));
    let Some(bound) = bounds.min().map(|bound| bound.min(LIMIT.into())) else { return Ok(()) };
    let seconds = rough(&bound) * SECONDS_TO_STEP;
    if seconds > SILENT_SECONDS {
        let time = duration(seconds);
        row.settings.notes.tell(format_args!("following card {card} may take about {time}"));
    }
    let answers = Answers::new(&spec.clone().within(&bound), &["--card"])?;
    let keys = Batch::of(vec![Array::from_values(vec![card.into()])]);
    let found = answers.of(keys, &[1], row.second, row.settings)?.rows().next();
    match &found.expect("each card has a row")?[0] {
        Value::Undecided if named.is_some() => Err(Error::check_failed(format!(
            "stage is {claim}, and the card is still waiting after stage {bound}"
        ))),
        Value::Word(first) if may_be_a_return && named != Some((*first).into()) => {
            Err(Error::bad_input(format!(
                "stage is {claim}, and the card is first on top at stage {first}. So the row is wrong, unless the table lists the card of each stage; give --job its --card or its --stage"
            )))
        }
        right => compare("stage", claim, &right.to_string()),
    }
}
