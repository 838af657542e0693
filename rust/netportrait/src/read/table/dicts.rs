//! NetworkX's edge lists, whose lines end in a Python dict: `a b {'weight': 2.5}`.

use crate::read::ReadOptions;
use crate::read::attributes::Picker;
use crate::read::content::Edges;
use crate::read::fault::{Parsed, invalid};
use crate::read::records::Records;

pub(super) fn is_dict(field: &str) -> bool {
    field.starts_with('{') && field.ends_with('}')
}

pub(super) fn read(mut records: Records, options: &ReadOptions) -> Parsed<Edges> {
    let mut edges = Edges::default();
    let mut picker = Picker::new(options);
    while records.advance()? {
        let (ends, dict) = match &records.fields[..] {
            [source, target] if !source.is_empty() => ([&**source, target], "{}"),
            [source, target, dict] if is_dict(dict) && !source.is_empty() && !target.is_empty() => {
                ([&**source, target], &**dict)
            }
            _ => {
                return Err(invalid(records.at, "expected two nodes and a dict of attributes"));
            }
        };
        edges.push(ends[0], ends[1]);
        if picker.is_needed() {
            for item in split_outside(&dict[1..dict.len() - 1], ',') {
                let mut parts = split_outside(item, ':');
                if let (Some(key), Some(value)) = (parts.next(), parts.next()) {
                    picker.offer(literal(key), literal(value).to_owned().into());
                }
            }
            picker.assign(&mut edges, ends, records.at)?;
        }
    }
    Ok(edges)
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
