//! Declaring flags, and reaching the fields that hold them without knowing their types.

use crate::Result;

/// How an option is written, on the command line and in a stored job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flag {
    /// Such as `-n` or `--seat`. Empty for a value that stands alone.
    pub name: &'static str,
    /// Empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    /// The heading in the help, of this flag and those after it.
    pub heading: Option<&'static str>,
    pub default: Option<&'static str>,
    pub is_required: bool,
    /// A flag that implies the value of this one, which is then not required.
    pub implied_by: Option<&'static str>,
    /// Whether a list may hold numbers below 1.
    pub is_signed: bool,
    /// Whether it is a seat or a turn, and so at most `n`.
    pub is_in_circle: bool,
    /// Whether it takes one number, or else a range, which then gets a column.
    pub may_vary: bool,
    /// The flags that cannot be given with it.
    pub excludes: &'static [&'static str],
    /// The canonical form of a value, if it has one that is not just the value trimmed.
    pub canonical: fn(&str) -> Option<String>,
}

impl Flag {
    pub const fn new(name: &'static str, value_name: &'static str) -> Self {
        Self {
            name,
            value_name,
            help: "",
            heading: None,
            default: None,
            is_required: false,
            implied_by: None,
            is_signed: false,
            is_in_circle: false,
            may_vary: false,
            excludes: &[],
            canonical: |_| None,
        }
    }

    pub const fn switch(name: &'static str) -> Self {
        Self::new(name, "")
    }

    /// A set of numbers, which is stored evaluated and sorted.
    pub const fn range(name: &'static str, value_name: &'static str) -> Self {
        Self { canonical: super::canonical::evaluated_range, ..Self::new(name, value_name) }
    }

    /// One number, which is stored evaluated.
    pub const fn number(name: &'static str, value_name: &'static str) -> Self {
        Self { canonical: super::canonical::evaluated_number, ..Self::new(name, value_name) }
    }

    /// One number, which may be a formula in `n`; or a range, which gives the table a column.
    pub const fn varying(name: &'static str, value_name: &'static str) -> Self {
        Self {
            canonical: super::canonical::evaluated_as_written,
            may_vary: true,
            ..Self::new(name, value_name)
        }
    }

    /// Text in which spaces mean nothing.
    pub const fn unspaced(name: &'static str, value_name: &'static str) -> Self {
        let canonical = |text: &str| Some(text.split_whitespace().collect());
        Self { canonical, ..Self::new(name, value_name) }
    }

    pub const fn stored_as(self, canonical: fn(&str) -> Option<String>) -> Self {
        Self { canonical, ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn unless(self, flag: &'static str) -> Self {
        Self { implied_by: Some(flag), ..self }
    }

    pub const fn signed(self) -> Self {
        Self { is_signed: true, ..self }
    }

    pub const fn in_circle(self) -> Self {
        Self { is_in_circle: true, ..self }
    }

    pub const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub const fn excludes(self, excludes: &'static [&'static str]) -> Self {
        Self { excludes, ..self }
    }

    pub const fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// What a message calls it.
    pub fn label(&self) -> &'static str {
        if self.name.is_empty() { self.value_name } else { self.name }
    }

    pub fn is_switch(&self) -> bool {
        self.value_name.is_empty()
    }
}

/// A value that can be written as one word, and read back.
pub(crate) trait Spelled: Sized {
    /// All the words that it can be, if they are few.
    const CHOICES: &[&str] = &[];

    fn read(text: &str) -> Result<Self>;

    /// `None` for a value that is said by leaving its flag out.
    fn spelled(&self) -> Option<String>;

    /// The text of each list of numbers in it, for which `@FILE` can stand.
    fn lists(&mut self) -> Vec<&mut String> {
        Vec::new()
    }
}

impl Spelled for String {
    fn read(text: &str) -> Result<Self> {
        Ok(text.to_owned())
    }

    fn spelled(&self) -> Option<String> {
        Some(self.clone())
    }
}

impl Spelled for bool {
    fn read(_: &str) -> Result<Self> {
        Ok(true)
    }

    fn spelled(&self) -> Option<String> {
        self.then(String::new)
    }
}

type Check = fn(&str) -> Result<()>;

/// The field of a spec that holds one flag: an `Option`, or a `Vec` if the flag can be repeated.
pub(crate) trait Field {
    fn read(&mut self, text: &str) -> Result<()>;

    /// The value of each time that the flag is given.
    fn texts(&self) -> Vec<String>;

    /// The text of each value that is a list.
    fn lists(&mut self) -> Vec<&mut String>;

    fn clear(&mut self);

    fn repeats(&self) -> bool;

    /// How to check a value with no field at hand, and all the values if they are few.
    fn grammar(&self) -> (Check, &'static [&'static str]);
}

pub(crate) trait Give: Default {
    type Value: Spelled;
    const REPEATS: bool;

    fn give(&mut self, value: Self::Value);

    fn given(&self) -> &[Self::Value];

    fn given_mut(&mut self) -> &mut [Self::Value];
}

impl<T: Spelled> Give for Option<T> {
    type Value = T;
    const REPEATS: bool = false;

    fn give(&mut self, value: T) {
        *self = Some(value);
    }

    fn given(&self) -> &[T] {
        self.as_slice()
    }

    fn given_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T: Spelled> Give for Vec<T> {
    type Value = T;
    const REPEATS: bool = true;

    fn give(&mut self, value: T) {
        self.push(value);
    }

    fn given(&self) -> &[T] {
        self
    }

    fn given_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<G: Give> Field for G {
    fn read(&mut self, text: &str) -> Result<()> {
        G::Value::read(text).map(|value| self.give(value))
    }

    fn texts(&self) -> Vec<String> {
        self.given().iter().filter_map(Spelled::spelled).collect()
    }

    fn lists(&mut self) -> Vec<&mut String> {
        self.given_mut().iter_mut().flat_map(Spelled::lists).collect()
    }

    fn clear(&mut self) {
        *self = G::default();
    }

    fn repeats(&self) -> bool {
        G::REPEATS
    }

    fn grammar(&self) -> (Check, &'static [&'static str]) {
        (|text| G::Value::read(text).map(drop), G::Value::CHOICES)
    }
}

pub(crate) type Fields<'a> = Vec<(Flag, &'a mut dyn Field)>;

pub(crate) trait Flags {
    /// Every flag with its field, in the order of the help and of a stored job.
    fn fields(&mut self) -> Fields<'_>;

    /// The field of the flag called `name`, such as `-n`.
    fn field(&mut self, name: &str) -> Option<&mut dyn Field> {
        self.fields().into_iter().find(|(flag, _)| flag.name == name).map(|(_, field)| field)
    }
}

/// Declares a struct whose fields are flags, `name: Option<Type> = FLAG`, or groups of them,
/// `name: Group`. A flag's comment is its help.
///
/// A `pub struct` gets a public setter for each flag. A group, `struct Group with some_name`, gives
/// its setters to the structs that hold it, through a macro `Group!(Host [field])`.
macro_rules! flags {
    ($(#[$meta:meta])* pub struct $name:ident $fields:tt) => {
        flags!(@struct $(#[$meta])* #[derive(PartialEq, Eq)] pub $name $fields);
        flags!(@setters $name [] $fields);
    };
    ($(#[$meta:meta])* struct $name:ident with $setters:ident $fields:tt) => {
        flags!(@struct $(#[$meta])* #[derive(PartialEq, Eq)] pub(crate) $name $fields);
        macro_rules! $setters {
            ($host:ident $path:tt) => {
                flags!(@setters $host $path $fields);
            };
        }
        #[allow(unused_imports, reason = "only some groups serve other files")]
        pub(crate) use $setters as $name;
    };
    (@struct $(#[$meta:meta])* $visibility:vis $name:ident {
        $($(#[doc = $help:literal])* $field:ident: $type:ty $(= $flag:expr)?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default)]
        $visibility struct $name {
            $(pub(crate) $field: $type,)*
        }

        impl $crate::engine::Flags for $name {
            fn fields(&mut self) -> $crate::engine::Fields<'_> {
                let mut fields: $crate::engine::Fields = Vec::new();
                $(flags!(@add fields, self.$field, concat!($($help),*) $(, $flag)?);)*
                fields
            }
        }
    };
    (@add $fields:ident, $group:expr, $help:expr) => {
        $fields.extend($crate::engine::Flags::fields(&mut $group))
    };
    (@add $fields:ident, $field:expr, $help:expr, $flag:expr) => {
        $fields.extend([($crate::engine::Flag { help: $help.trim(), ..$flag }, &mut $field as _)])
    };
    (@setters $host:ident $path:tt {
        $($(#[$help:meta])* $field:ident: $($holder:ident)::+ $(<$type:ty> = $flag:expr)?,)*
    }) => {
        const _: () = {
            #[allow(unused_imports, reason = "a group's types may be unknown to its host's file")]
            use $crate::engine::{FileName, Integer, Range};
            $(flags!(@setter $host $path $(#[$help])* $field [$($holder)::+] $(: $type)?);)*
        };
    };
    (@setter $host:ident [$($path:ident)*] $field:ident [$($group:ident)::+]) => {
        $($group)::+!($host [$($path)* $field]);
    };
    (@setter $host:ident [$($path:ident)*] $(#[$help:meta])* $field:ident $holder:tt: $type:ty) => {
        impl $host {
            $(#[$help])*
            #[must_use]
            #[allow(clippy::should_implement_trait, reason = "`add` is named for its flag")]
            pub fn $field(mut self, value: impl Into<$type>) -> Self {
                $crate::engine::Give::give(&mut self$(.$path)*.$field, value.into());
                self
            }
        }
    };
}
pub(crate) use flags;

/// Declares an enum whose variants are the words that a flag can take.
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$about:meta])* $variant:ident = $word:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)*
        }

        impl $name {
            pub(crate) fn name(self) -> &'static str {
                <Self as $crate::engine::Spelled>::CHOICES[self as usize]
            }
        }

        impl $crate::engine::Spelled for $name {
            const CHOICES: &[&str] = &[$($word),*];

            fn read(text: &str) -> $crate::Result<Self> {
                match text {
                    $($word => Ok(Self::$variant),)*
                    _ => Err($crate::Error::bad_input(format!(
                        "`{}` is not one of {}",
                        $crate::text::excerpt(text),
                        Self::CHOICES.join(", ")
                    ))),
                }
            }

            fn spelled(&self) -> Option<String> {
                Some(self.name().to_owned())
            }
        }
    };
}
pub(crate) use choices;
