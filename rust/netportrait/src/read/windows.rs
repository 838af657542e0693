//! The order of layers and times, and the windows that times fall into.

use std::cmp::Ordering;

use foldhash::HashMap;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ToSpan};

use super::ReadOptions;
use super::fault::{Fault, Parsed, Quoted};
use super::labels::Labels;
use super::numbers::{Decimal, float};
use crate::{Error, Progress, Result};

/// How many times are sorted between two looks at the [`Progress`].
const SORT_STRIDE: usize = 1 << 17;

/// The labels of the graphs in their order, and the index of the graph for each of `values`.
/// `place` finds a value in the file.
pub(super) fn arrange(
    values: Labels,
    options: &ReadOptions,
    place: impl Fn(&str) -> Option<usize>,
    progress: Progress,
) -> Parsed<(Labels, Vec<u32>)> {
    let window = options.window.as_deref().map(Window::parse).transpose()?;
    let as_layers = window.is_none() && !options.cumulative && options.date_format.is_none();
    let values = match values {
        Labels::Integers(dates) if options.date_format.is_some() => {
            Labels::Text(each(&dates, progress, i64::to_string)?)
        }
        values => values,
    };
    let times = match &values {
        Labels::Integers(integers) => Times::Integers(integers.clone()),
        Labels::Numbers(numbers) => Times::Numbers(numbers.clone()),
        Labels::Text(texts) => match Times::parse(texts, options, progress)? {
            Ok(times) if as_layers && times.ranked(progress)?.0.len() == texts.len() => times,
            // Layers that are no times, or that only their spelling tells apart, stay as they come.
            _ if as_layers => {
                check_case(texts, place)?;
                let order = (0..texts.len() as u32).collect();
                return Ok((values, order));
            }
            Ok(times) => times,
            Err(text) => {
                let expected = match &options.date_format {
                    Some(format) => format!("does not fit the date format {format:?}"),
                    None => "is neither a number nor a date like 2024-01-31; for other dates \
                             pass their layout, as in date_format=\"%d/%m/%Y\""
                        .into(),
                };
                let error = Error::invalid(format!("the time {} {expected}", Quoted(text)));
                return Err(Fault { at: place(text), error: error.into() });
            }
        },
    };
    Ok(match window {
        Some(window) => times.starts(window, progress)?.ranked(progress)?,
        None => times.ranked(progress)?,
    })
}

/// Refuses `bus` beside `BUS`. Short codes, such as the genotypes `Aa` and `aa`, may differ so.
fn check_case(layers: &[String], place: impl Fn(&str) -> Option<usize>) -> Parsed<()> {
    let mut spellings = HashMap::default();
    for layer in layers.iter().filter(|layer| layer.chars().count() > 2) {
        if let Some(other) = spellings.insert(layer.to_lowercase(), layer) {
            let error = Error::ambiguous(format!(
                "the layers {} and {} differ only in letter case; spell them alike, or rename one",
                Quoted(other),
                Quoted(layer)
            ));
            return Err(Fault { at: place(layer), error: error.into() });
        }
    }
    Ok(())
}

/// Maps `values`, unless the work is cancelled.
fn each<'a, T, U>(values: &'a [T], progress: Progress, map: impl Fn(&'a T) -> U) -> Result<Vec<U>> {
    values.iter().map(|value| progress.check().map(|()| map(value))).collect()
}

#[derive(Clone, Copy)]
enum Window {
    Width(f64),
    Fixed(SignedDuration),
    Months(i32),
}

impl Window {
    fn parse(text: &str) -> Result<Self> {
        let of_span = |span: Span| {
            let months = 12 * i32::from(span.get_years()) + span.get_months();
            let rest = span.years(0).months(0).to_duration(Date::constant(2000, 1, 1)).ok()?;
            match months {
                0 => rest.is_positive().then_some(Self::Fixed(rest)),
                _ => (months > 0 && rest.is_zero()).then_some(Self::Months(months)),
            }
        };
        // pandas writes months as "M", which in lower case would be minutes.
        let window = match float(text) {
            Some(width) => (width > 0.0 && width.is_finite()).then_some(Self::Width(width)),
            None if text.ends_with('M') && !text.starts_with('P') => None,
            None => text.to_lowercase().parse().ok().and_then(of_span),
        };
        window.ok_or_else(|| {
            Error::invalid(format!(
                "the window must be a positive number, or a duration such as \"15min\", \"2h\", \
             \"7d\" or \"1 month\", not {text:?}"
            ))
        })
    }
}

enum Times {
    Integers(Vec<i64>),
    Numbers(Vec<f64>),
    Dates(Vec<DateTime>),
}

impl Times {
    /// Numbers if the first is one, and else dates. The inner error is the first text that is neither.
    fn parse<'a>(
        texts: &'a [String],
        options: &ReadOptions,
        progress: Progress,
    ) -> Result<Result<Self, &'a str>> {
        let decimal = Decimal::of(options, texts.iter().map(String::as_str));
        let number = |text: &str| decimal.value(text).filter(|value| value.is_finite());
        let texts = texts.iter().map(String::as_str).take_while(|_| progress.check().is_ok());
        let format = options.date_format.as_deref();
        let times = if format.is_none() && texts.clone().next().and_then(number).is_some() {
            let numbers = texts.map(|text| number(text).ok_or(text));
            numbers.collect::<Result<_, _>>().map(Self::Numbers)
        } else {
            let dates = texts.map(|text| parse_date(text, format).ok_or(text));
            dates.collect::<Result<_, _>>().map(Self::Dates)
        };
        progress.check().map(|()| times)
    }

    /// The start of each time's window.
    fn starts(self, window: Window, progress: Progress) -> Result<Self> {
        let refuse = |message: &str| Err(Error::invalid(message));
        match (self, window) {
            (Self::Dates(_), Window::Width(_)) => {
                refuse("the times are dates, so the window needs a unit, as in window=\"7d\"")
            }
            (Self::Dates(dates), window) => date_starts(&dates, window, progress).map(Self::Dates),
            (_, Window::Months(_)) => {
                refuse("the times are numbers, which have no months; pass a number as window=")
            }
            (numbers, Window::Fixed(duration)) => {
                let starts = numbers.starts(Window::Width(duration.as_secs_f64()), progress)?;
                if starts.ranked(progress)?.0.len() != 1 {
                    return Ok(starts);
                }
                refuse(
                    "the times are numbers, and taken as seconds they all fall into one \
                        window; pass a number in their own unit as window=, or date_format= if \
                        they are dates",
                )
            }
            (Self::Integers(times), Window::Width(width)) if width.fract() == 0.0 => {
                let start = |&time: &i64| time.saturating_sub(time.rem_euclid(width as i64));
                Ok(Self::Integers(times.iter().map(start).collect()))
            }
            (Self::Integers(times), window) => {
                Self::Numbers(times.iter().map(|&time| time as f64).collect())
                    .starts(window, progress)
            }
            (Self::Numbers(times), Window::Width(width)) => {
                each(&times, progress, |&time| number_start(time, width)).map(Self::Numbers)
            }
        }
    }

    /// The distinct times in order, and where each time stands among them.
    fn ranked(&self, progress: Progress) -> Result<(Labels, Vec<u32>)> {
        Ok(match self {
            Self::Integers(times) => {
                let (distinct, ranks) = rank(times, i64::cmp, progress)?;
                (Labels::Integers(distinct), ranks)
            }
            Self::Numbers(times) => {
                let (distinct, ranks) =
                    rank(times, |a, b| (a + 0.0).total_cmp(&(b + 0.0)), progress)?;
                (Labels::Numbers(distinct), ranks)
            }
            Self::Dates(times) => {
                let (distinct, ranks) = rank(times, DateTime::cmp, progress)?;
                let whole_days = distinct.iter().all(|time| *time == time.start_of_day());
                let name = |time: &DateTime| {
                    if whole_days { time.date().to_string() } else { time.to_string() }
                };
                (Labels::Text(each(&distinct, progress, name)?), ranks)
            }
        })
    }
}

fn rank<T: Copy>(
    values: &[T],
    order: impl Fn(&T, &T) -> Ordering,
    progress: Progress,
) -> Result<(Vec<T>, Vec<u32>)> {
    let mut distinct = values.to_vec();
    sort(&mut distinct, &order, progress)?;
    distinct.dedup_by(|a, b| order(a, b).is_eq());
    let rank = |value| distinct.partition_point(|other| order(other, value).is_lt()) as u32;
    let ranks = each(values, progress, rank)?;
    Ok((distinct, ranks))
}

/// Splits at the median until the parts are quick to sort, so that the work can be cancelled.
fn sort<T>(
    values: &mut [T],
    order: &impl Fn(&T, &T) -> Ordering,
    progress: Progress,
) -> Result<()> {
    progress.check()?;
    if values.len() <= SORT_STRIDE || values.is_sorted_by(|a, b| order(a, b).is_le()) {
        values.sort_unstable_by(order);
        return Ok(());
    }
    let (earlier, _, later) = values.select_nth_unstable_by(values.len() / 2, order);
    sort(earlier, order, progress)?;
    sort(later, order, progress)
}

/// The multiple of `width` at or below `time`, as decimal arithmetic would have it: 0.3 starts a
/// window of 0.1.
fn number_start(time: f64, width: f64) -> f64 {
    let steps = time / width;
    let start = (steps + steps.abs() * 4.0 * f64::EPSILON).floor() * width;
    float(&format!("{start:.14e}")).unwrap_or(start)
}

/// A time with an offset becomes UTC.
fn parse_date(text: &str, format: Option<&str>) -> Option<DateTime> {
    let in_utc = |instant: Timestamp| TimeZone::UTC.to_datetime(instant);
    if let Some(format) = format {
        let parts = strtime::parse(format, text).ok()?;
        return parts.to_timestamp().map(in_utc).or_else(|_| parts.to_datetime()).ok();
    }
    let iso = text.replacen('/', "-", 2);
    iso.parse().map(in_utc).or_else(|_| iso.parse()).ok()
}

/// Windows count from the first day's midnight; weeks from its Monday, and months from its January.
fn date_starts(dates: &[DateTime], window: Window, progress: Progress) -> Result<Vec<DateTime>> {
    const WEEK: i128 = SignedDuration::from_hours(7 * 24).as_nanos();
    let first = dates.iter().min().copied().unwrap_or_default().start_of_day();
    let start = |date: &DateTime| match window {
        Window::Months(months) => {
            let elapsed = 12 * i32::from(date.year() - first.year()) + i32::from(date.month()) - 1;
            first.first_of_year().checked_add((elapsed - elapsed % months).months())
        }
        Window::Fixed(width) => {
            let in_weeks = width.as_nanos() % WEEK == 0;
            let back = if in_weeks { first.weekday().to_monday_zero_offset() } else { 0 };
            let elapsed = date.duration_since(first.checked_sub(back.days())?).as_nanos();
            date.checked_sub(SignedDuration::from_nanos_i128(elapsed % width.as_nanos()))
        }
        Window::Width(_) => Ok(*date),
    };
    let too_far = |_| Error::invalid("the window reaches past the range of dates");
    dates.iter().map(|date| progress.check().and_then(|()| start(date).map_err(too_far))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Monitor;

    #[test]
    fn many_times_are_ranked_unless_the_work_is_cancelled() {
        let count = 3 * SORT_STRIDE as i64;
        let times: Vec<_> = (0..count).map(|time| time * 7919 % count).collect();
        let options = ReadOptions { window: Some("2".into()), ..Default::default() };
        let run = |progress| arrange(Labels::Integers(times.clone()), &options, |_| None, progress);
        let (_, ranks) = run(Progress::NONE).unwrap();
        assert!(ranks.iter().zip(&times).all(|(&rank, time)| i64::from(rank) == time / 2));

        let monitor = Monitor::default();
        monitor.cancel();
        assert!(matches!(*run(monitor.progress()).unwrap_err().error, Error::Interrupted));
    }
}
