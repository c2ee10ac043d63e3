//! The fields of a data frame, as Python's `input=` writes them to a file. A job stores the hash of
//! that file, so their spelling is frozen.

/// A field that is no integer follows its type, as in `(float) 0.5`. This gives the number alone,
/// or nothing for a missing one. Any other field stays as it is.
pub(crate) fn untyped(field: &str) -> &str {
    let typed = field.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let Some((kind, value)) = typed else { return field };
    let is_number = kind.starts_with("float") || matches!(kind, "Fraction" | "Decimal");
    match (kind, value.trim()) {
        ("NoneType" | "NAType", _) | ("str", "") => "",
        (_, "nan" | "NaN") if is_number => "",
        (_, number) if is_number => number,
        _ => field,
    }
}
