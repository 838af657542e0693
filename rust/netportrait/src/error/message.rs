//! Messages in parts, so that each front end can spell options and graphs in its own way.

use std::fmt::{self, Debug, Display};

/// What an error says. It prints options as Rust spells them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Part>);

/// A piece of a [`Message`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// Words, which may quote the user's.
    Text(String),
    /// The option that the message is about.
    Option(&'static str),
    /// An option to pass or to leave out.
    Hint(Hint),
    /// The graph or portrait at this position of a collection.
    Graph(usize),
}

/// An option that would mend an error.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// Its name.
    pub option: &'static str,
    /// The value to give it, unless that is the caller's to choose.
    pub value: Option<Value>,
}

/// The value of a [`Hint`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Flag(bool),
    /// A count or an amount.
    Number(f64),
    /// A text, such as the name of a column.
    Text(String),
    /// A variant of an enum.
    Choice {
        /// As Rust spells it, such as `Combine::Sum`.
        path: String,
        /// As it is parsed from text, such as `sum`.
        name: String,
    },
}

impl Hint {
    pub(crate) fn any(option: &'static str) -> Self {
        Self { option, value: None }
    }

    pub(crate) fn flag(option: &'static str, value: bool) -> Self {
        Self { option, value: Some(Value::Flag(value)) }
    }

    pub(crate) fn number(option: &'static str, value: f64) -> Self {
        Self { option, value: Some(Value::Number(value)) }
    }

    #[allow(dead_code, reason = "only the readers quote text")]
    pub(crate) fn text(option: &'static str, value: impl Into<String>) -> Self {
        Self { option, value: Some(Value::Text(value.into())) }
    }

    pub(crate) fn choice<T: Debug + Display>(option: &'static str, value: T) -> Self {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        let (path, name) = (format!("{kind}::{value:?}"), value.to_string());
        Self { option, value: Some(Value::Choice { path, name }) }
    }
}

impl Message {
    /// The `template` with one of `parts` in place of each `{}`. Users' text never enters a template.
    pub(crate) fn fill<const N: usize>(
        template: &'static str,
        parts: [impl Into<Part>; N],
    ) -> Self {
        debug_assert_eq!(template.matches("{}").count(), N);
        let mut parts = parts.into_iter().map(Into::into);
        let texts = template.split("{}").map(|text| Part::Text(text.into()));
        Self(texts.flat_map(|text| [Some(text), parts.next()]).flatten().collect())
    }

    pub(crate) fn then(mut self, rest: impl Into<Self>) -> Self {
        self.0.extend(rest.into());
        self
    }
}

impl IntoIterator for Message {
    type Item = Part;
    type IntoIter = std::vec::IntoIter<Part>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Hint> for Part {
    fn from(hint: Hint) -> Self {
        Self::Hint(hint)
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => out.write_str(text),
            Part::Option(option) => write!(out, "`{option}`"),
            Part::Hint(hint) => write!(out, "`{hint}`"),
            Part::Graph(index) => write!(out, "graph {index}"),
        })
    }
}

impl Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let option = self.option;
        match &self.value {
            None => write!(out, "{option}"),
            Some(Value::Flag(flag)) => write!(out, "{option}: {flag}"),
            Some(Value::Number(number)) => write!(out, "{option}: {number}"),
            Some(Value::Text(text)) => write!(out, "{option}: {text:?}"),
            Some(Value::Choice { path, .. }) => write!(out, "{option}: {path}"),
        }
    }
}
