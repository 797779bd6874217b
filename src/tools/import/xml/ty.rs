//! The types of ports and keys, and how the library reads text as one of them.

use super::tree::Expr;
use crate::tools::import::names::{capitalized, spell};

/// The numbers are in the order in which one holds another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Int,
    Float,
    String,
    /// Only where the user has declared one.
    Duration,
    /// A host type, or an enum that the user has declared.
    Named(String),
}

impl Type {
    /// For what there is no evidence of.
    pub fn unknown() -> Type {
        Type::Named("Value".to_owned())
    }

    /// By its name in `.bt`.
    pub fn named(name: &str) -> Type {
        let plain = [Type::Bool, Type::Int, Type::Float, Type::String, Type::Duration];
        plain.into_iter().find(|ty| ty.name() == name).unwrap_or_else(|| Type::Named(name.to_owned()))
    }

    pub fn name(&self) -> &str {
        match self {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::String => "string",
            Type::Duration => "duration",
            Type::Named(name) => name,
        }
    }

    /// As a script sees it, to which `true` is 1.
    pub fn is_number(&self) -> bool {
        *self <= Type::Float
    }

    /// The narrowest that holds both, if one does.
    pub fn common(&self, other: &Type) -> Option<Type> {
        (self == other || self.is_number() && other.is_number()).then(|| self.max(other).clone())
    }

    /// What arithmetic takes it as.
    pub fn as_number(&self) -> Type {
        if *self <= Type::Int { Type::Int } else { Type::Float }
    }

    /// From a model, in which it is written by hand or by the C++ compiler. Nothing if the port takes anything.
    pub fn of_cpp(written: &str) -> Option<Type> {
        const INTEGERS: [&str; 7] = ["int", "uint", "unsigned", "signed", "long", "short", "size"];
        const NOISE: [&str; 10] = [
            "allocator",
            "char_traits",
            "shared_ptr",
            "SharedPtr",
            "ConstSharedPtr",
            "const",
            "class",
            "struct",
            "void",
            "std",
        ];
        // What follows an allocator only repeats the element's type.
        let meant = written.split("std::allocator").next().unwrap_or(written);
        let paths = meant.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | ':' | '/'));
        let last_word =
            |path| str::rsplit(path, [':', '/']).find(|word| !word.is_empty() && !NOISE.contains(word));
        let words: Vec<&str> = paths.filter_map(last_word).collect();
        let is_integer = |word: &&str| {
            INTEGERS.contains(&word.trim_end_matches("_t").trim_end_matches(|c: char| c.is_ascii_digit()))
        };
        Some(match words[..] {
            [] | ["Any" | "any" | "AnyTypeAllowed"] => return None,
            ["bool" | "boolean"] => Type::Bool,
            ["float" | "double" | "float32" | "float64"] | ["long", "double"] => Type::Float,
            ["string" | "basic_string" | "string_view", ..] => Type::String,
            ["milliseconds" | "char"]
            | ["unsigned" | "signed", "char"]
            | ["duration", .., "1000" | "1000l"] => Type::Int,
            _ if words.iter().all(is_integer) => Type::Int,
            _ => {
                let words = words.iter().map(|&word| if word == "basic_string" { "string" } else { word });
                Type::Named(capitalized(&spell(
                    &words.filter(|&word| word != "char").collect::<Vec<_>>().join("_"),
                )))
            }
        })
    }

    /// What a port of this type makes of `text`, if it needs no host for that.
    pub fn literal(&self, text: &str) -> Option<Expr> {
        match self {
            Type::Bool => truth(text).map(Expr::Bool),
            Type::Int => integer(text).map(Expr::Int),
            Type::Float => real(text).map(Expr::Float),
            Type::String => Some(Expr::String(text.to_owned())),
            Type::Duration | Type::Named(_) => None,
        }
    }

    pub fn reads(&self, text: &str) -> bool {
        self.literal(text).is_some()
    }
}

pub fn truth(text: &str) -> Option<bool> {
    match text.trim() {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub fn integer(text: &str) -> Option<i64> {
    text.trim().parse().ok().filter(|&number| number != i64::MIN)
}

/// Only digits make one: `inf` and `nan` may be names.
pub fn real(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

#[test]
fn types_are_read_as_models_write_them() {
    for (written, ours) in [
        ("unsigned int", "int"),
        ("uint16", "int"),
        ("std::uint8_t", "int"),
        ("size_t", "int"),
        ("unsigned char", "int"),
        ("chrono::milliseconds", "int"),
        ("std::chrono::duration<long, std::ratio<1l, 1000l> >", "int"),
        ("double", "float"),
        ("std::string", "string"),
        ("std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >", "string"),
        ("geometry_msgs::msg::PoseStamped_<std::allocator<void> >", "PoseStamped"),
        ("geometry_msgs/msg/Pose", "Pose"),
        ("nav_msgs::msg::Path::SharedPtr", "Path"),
        ("std::vector<double, std::allocator<double> >", "VectorDouble"),
        ("std::shared_ptr<std::deque<int> >", "DequeInt"),
    ] {
        assert_eq!(Type::of_cpp(written).unwrap().name(), ours, "{written}");
    }
    assert_eq!(["", "BT::Any", "BT::AnyTypeAllowed", "void"].map(Type::of_cpp), [const { None }; 4]);
}
