//! NetworkX's edge lists, whose lines end in a Python dict: `a b {'weight': 2.5}`.

use crate::read::attributes::Picker;
use crate::read::content::Edges;
use crate::read::fault::{Parsed, invalid};
use crate::read::records::Row;

/// Gives the last of `edges` the attributes in the third field of its row.
pub(super) fn assign(picker: &mut Picker, row: &Row, edges: &mut Edges) -> Parsed<()> {
    let dict = row.fields.get(2).map_or(Some(""), |dict| dict.strip_prefix('{')?.strip_suffix('}'));
    let dict =
        dict.ok_or_else(|| invalid(row.at, "expected two nodes and a dict of attributes"))?;
    for item in split_outside(if picker.is_needed() { dict } else { "" }, ',') {
        let mut parts = split_outside(item, ':');
        if let (Some(key), Some(value)) = (parts.next(), parts.next()) {
            picker.offer(literal(key), literal(value).to_owned().into());
        }
    }
    picker.assign(edges, [row.get(0), row.get(1)], row.at)
}

/// Splits at each `mark` that is in no string and no brackets.
fn split_outside(text: &str, mark: char) -> impl Iterator<Item = &str> {
    let (mut quote, mut escaped, mut depth) = (None, false, 0usize);
    text.split(move |next: char| {
        match (quote, next) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != next),
            (None, '\'' | '"') => quote = Some(next),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return next == mark && depth == 0,
        }
        false
    })
}

/// A value without its quotes, or the `np.float64(...)` that NumPy prints around it.
fn literal(text: &str) -> &str {
    let text = text.trim();
    let wrapped =
        text.strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
    wrapped.unwrap_or(text).trim_matches(['\'', '"'])
}
