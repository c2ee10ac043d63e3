//! Which methods a rule allows. Tables ask this, and never look at the kind of rule.

/// What a rule allows besides the simulations, which take every rule.
///
/// The default allows nothing more, so a new rule can begin with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Support {
    /// A turn's count does not depend on who has left, so one person can be followed with no circle
    /// in memory. The rule's `survivor::Stepping`, if it has one, says where jumps and vectors apply.
    pub recurrence: bool,
    /// Every turn after the first has the same count.
    pub steady_count: bool,
    /// Every turn counts the step `p`.
    pub constant_step: bool,
}
