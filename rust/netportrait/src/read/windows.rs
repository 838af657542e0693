//! The order of layers and times, and the windows that times fall into.

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ToSpan};

use super::fault::{Fault, Parsed, Quoted};
use super::labels::Labels;
use super::numbers::{Decimal, float};
use super::{ReadOptions, TimeUnit};
use crate::error::Hint;
use crate::{Error, Progress, Result};

/// How many times are sorted between two looks at the [`Progress`].
const SORT_STRIDE: usize = 1 << 17;

/// In seconds since 1970 this is the year 5138, and in milliseconds 1973.
const MAX_SECONDS: f64 = 1e11;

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
                let order = (0..texts.len() as u32).collect();
                return Ok((values, order));
            }
            Ok(times) => times,
            Err(text) => {
                let error = match &options.date_format {
                    Some(format) => Error::invalid(format!(
                        "the time {} does not fit the date format {format:?}",
                        Quoted(text)
                    )),
                    None => Error::invalid(format!(
                        "the time {} is neither a number nor a date like 2024-01-31",
                        Quoted(text)
                    ))
                    .advise(
                        "for other dates pass their layout, as in {}",
                        [Hint::text("date_format", "%d/%m/%Y")],
                    ),
                };
                return Err(Fault { at: place(text), ..error.into() });
            }
        },
    };
    let is_timed = matches!(window, Some(Window::Fixed(_))) && !matches!(times, Times::Dates(_));
    if options.time_unit.is_some() && !is_timed {
        return Err(Error::bad_option(
            "time_unit",
            "needs times that are numbers, and a duration as the window",
        )
        .into());
    }
    Ok(match window {
        Some(window) => times.starts(window, options.time_unit, progress)?.ranked(progress)?,
        None => times.ranked(progress)?,
    })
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

    fn are_past(&self, limit: f64) -> bool {
        match self {
            Self::Integers(times) => times.iter().any(|&time| time as f64 > limit),
            Self::Numbers(times) => times.iter().any(|&time| time > limit),
            Self::Dates(_) => false,
        }
    }

    /// The start of each time's window.
    fn starts(self, window: Window, unit: Option<TimeUnit>, progress: Progress) -> Result<Self> {
        match (self, window) {
            (Self::Dates(_), Window::Width(_)) => {
                Err(Error::invalid("the times are dates, so the window needs a unit")
                    .advise("pass one as in {}", [Hint::text("window", "7d")]))
            }
            (Self::Dates(dates), window) => date_starts(&dates, window, progress).map(Self::Dates),
            (_, Window::Months(_)) => {
                Err(Error::invalid("the times are numbers, which have no months")
                    .advise("pass a number as {}", [Hint::any("window")]))
            }
            (numbers, Window::Fixed(_)) if unit.is_none() && numbers.are_past(MAX_SECONDS) => {
                let units = [TimeUnit::Milliseconds, TimeUnit::Microseconds, TimeUnit::Nanoseconds];
                Err(Error::ambiguous("the times are too large for seconds")
                    .advise("pass {}, {} or {}", units.map(|unit| Hint::choice("time_unit", unit))))
            }
            (numbers, Window::Fixed(duration)) => {
                let nanoseconds = match unit.unwrap_or(TimeUnit::Seconds) {
                    TimeUnit::Seconds => 1e9,
                    TimeUnit::Milliseconds => 1e6,
                    TimeUnit::Microseconds => 1e3,
                    TimeUnit::Nanoseconds => 1.0,
                };
                let width = Window::Width(duration.as_nanos() as f64 / nanoseconds);
                let starts = numbers.starts(width, None, progress)?;
                if unit.is_some() || starts.ranked(progress)?.0.len() != 1 {
                    return Ok(starts);
                }
                Err(Error::ambiguous("the times are numbers, and taken as seconds they all fall into one window").advise(
                    "pass {} if they are seconds, a number in their own unit as {}, or {} if they are dates",
                    [Hint::choice("time_unit", TimeUnit::Seconds), Hint::any("window"), Hint::any("date_format")],
                ))
            }
            (Self::Integers(times), Window::Width(width)) if width.fract() == 0.0 => {
                let start = |&time: &i64| time.saturating_sub(time.rem_euclid(width as i64));
                Ok(Self::Integers(times.iter().map(start).collect()))
            }
            (Self::Integers(times), window) => {
                Self::Numbers(times.iter().map(|&time| time as f64).collect())
                    .starts(window, None, progress)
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
        // `%Y` would take "24" for the year 24.
        if parts.year().is_some_and(|year| (0..100).contains(&year)) {
            return None;
        }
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
