//! What separates a table's fields, and what its comments declare.

use crate::read::numbers::{float, is_number};
use crate::read::records::{BLANKS, is_rule};
use crate::read::text::lines;

const SAMPLE_LINES: usize = 60;
const SAMPLE_CHARS: usize = 2000;

/// The first of tab, semicolon, comma and bar that most lines have outside quotes; else blanks.
pub(super) fn delimiter(text: &str, comments: &str) -> u8 {
    let is_row =
        |line: &&str| !line.starts_with(|first| comments.contains(first)) && !is_rule(line);
    let has_content = |line: &String| !line.trim_matches([',', ';', '\t', ' ']).is_empty();
    let rows = lines(text).filter(is_row).map(outline).filter(has_content);
    let sample: Vec<_> = rows.take(SAMPLE_LINES).collect();
    // Titles stand at the top.
    let body = &sample[(sample.len() / 2).min(sample.len().saturating_sub(3))..];
    let separates = |mark: char| {
        let having = body.iter().filter(|line| line.contains(mark)).count();
        // A mark that a header lacks is part of the values, as in `a,b,x;y`.
        let outvoted = |other: char| {
            sample.iter().all(|line| line.contains(other))
                && !sample[0].contains(mark)
                && sample[0].matches(other).count() >= 2
        };
        2 * having > body.len() && !(mark == ';' && outvoted(','))
    };
    let blanks_win = |mark: char| match mark {
        '\t' => sample.iter().any(|line| has_spaced_numbers(line)),
        ',' => body.iter().all(|line| !line.contains(',') || has_decimal_commas_only(line)),
        // Bars also join the parts of an identifier, as in `sp|P04637|P53`.
        '|' => body.iter().all(|line| {
            line.split_whitespace().filter(|word| *word != "|" && word.contains('|')).count() > 1
        }),
        _ => false,
    };
    let mark = ['\t', ';', ',', '|'].into_iter().find(|&mark| separates(mark));
    mark.filter(|&mark| !blanks_win(mark)).map_or(BLANKS, |mark| mark as u8)
}

/// Whether a rule stands among the first lines.
pub(super) fn is_drawn(text: &str) -> bool {
    lines(text).take(SAMPLE_LINES).any(is_rule)
}

/// The start of a line, without what stands in quotes or in a dict.
fn outline(line: &str) -> String {
    // A quote without a partner belongs to a field that spans lines, or to a name.
    let pairs = line.matches('"').count().is_multiple_of(2);
    let mut quoted = false;
    let chars = line.chars().take(SAMPLE_CHARS).filter(|&next| {
        quoted ^= pairs && next == '"';
        !quoted
    });
    let mut outline: String = chars.collect();
    if line.ends_with('}')
        && let Some(dict) = outline.find("{'").or_else(|| outline.find("{\""))
    {
        outline.truncate(dict + 1);
    }
    outline
}

/// As in `1 2<tab>0.5`.
fn has_spaced_numbers(line: &str) -> bool {
    line.split('\t').take(2).any(|field| {
        field.trim().contains(' ') && field.split_whitespace().all(|word| float(word).is_some())
    })
}

/// As in `a b 0,5`.
fn has_decimal_commas_only(line: &str) -> bool {
    let words = line.split_whitespace();
    let is_decimal = |word: &str| is_number(word) && !word.starts_with(',') && !word.ends_with(',');
    (words.clone().count() > 2 || words.clone().filter(|word| word.contains(',')).count() == 2)
        && words.filter(|word| word.contains(',')).all(is_decimal)
}

pub(super) fn name(delimiter: u8) -> String {
    match delimiter {
        BLANKS => "space-separated".into(),
        b'\t' => "tab-separated".into(),
        b',' => "comma-separated".into(),
        b';' => "semicolon-separated".into(),
        other => format!("{:?}-separated", char::from(other)),
    }
}

/// The kind of network on the first line of a KONECT file: `sym`, `asym` or `bip`.
pub(super) fn konect_kind(preamble: &str) -> Option<&str> {
    let kind = lines(preamble).next()?.strip_prefix('%')?.split_whitespace().next()?;
    ["sym", "asym", "bip"].contains(&kind).then_some(kind)
}

/// Whether KONECT's first line, or SNAP's `# Directed graph`, says that edges go one way.
pub(super) fn declared_direction(preamble: &str) -> Option<bool> {
    konect_kind(preamble).map(|kind| kind == "asym").or_else(|| {
        lines(preamble).find_map(|comment| {
            let mut words = comment.trim_start_matches(['#', '%']).split_whitespace();
            let directed = crate::read::attributes::direction(words.next()?)?;
            let noun = words.next().unwrap_or("graph").to_lowercase();
            (noun.starts_with("graph") || noun.starts_with("network")).then_some(directed)
        })
    })
}

/// Whether the comments show that the table is a list of edges.
pub(super) fn declares_edges(preamble: &str) -> bool {
    konect_kind(preamble).is_some() || preamble.contains("FromNodeId")
}
