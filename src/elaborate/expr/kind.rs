//! The type of a term, which a number may not have yet.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic};
use crate::value::{EnumType, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Its error has been reported, or it is on a loop whose type is still being sought.
    Unknown,
    Integer,
    Real,
    /// A value that several enums have. This is just one of them.
    Enum(EnumType),
    Typed(Type),
}

impl Kind {
    pub const BOOL: Kind = Kind::Typed(Type::Bool);
    pub const TIME: Kind = Kind::Typed(Type::Time);

    pub fn of(scalar: Scalar) -> Kind {
        match scalar {
            Scalar::Integer(_) => Kind::Integer,
            Scalar::Real(_) => Kind::Real,
            Scalar::Typed(value) => Kind::Typed(value.ty()),
        }
    }

    pub fn typed(self) -> Option<Type> {
        match self {
            Kind::Typed(ty) => Some(ty),
            _ => None,
        }
    }

    /// The type that it has when it meets no other.
    pub fn alone(self) -> Type {
        match self {
            Kind::Typed(ty) => ty,
            Kind::Real => Type::Lreal,
            Kind::Enum(declared) => Type::Enum(declared),
            Kind::Integer | Kind::Unknown => Type::Dint,
        }
    }

    /// Whether it can become a `ty` by itself, if its constants fit.
    pub fn suits(self, ty: Type) -> bool {
        match self {
            Kind::Unknown => true,
            Kind::Integer => !matches!(ty, Type::Time | Type::Enum(_)),
            Kind::Real => ty.is_real(),
            Kind::Enum(_) => matches!(ty, Type::Enum(_)),
            Kind::Typed(own) => own.widens_to(ty),
        }
    }

    /// The narrowest kind that both can become.
    pub fn join(self, other: Kind) -> Option<Kind> {
        match (self, other) {
            (Kind::Unknown, kind) | (kind, Kind::Unknown) => Some(kind),
            (Kind::Typed(a), Kind::Typed(b)) => a.join(b).map(Kind::Typed),
            (Kind::Typed(ty), number) | (number, Kind::Typed(ty)) => number.suits(ty).then_some(Kind::Typed(ty)),
            (Kind::Integer, Kind::Integer) => Some(Kind::Integer),
            (Kind::Enum(_), Kind::Enum(_)) => Some(self),
            (Kind::Enum(_), _) | (_, Kind::Enum(_)) => None,
            _ => Some(Kind::Real),
        }
    }

    /// A guess at the result of operands that do not go together. On a loop they may yet come to,
    /// as `previous * 2` does once `previous` is known to be a TIME.
    pub fn likeliest(kinds: &[Kind]) -> Kind {
        let typed = kinds.iter().copied().filter(|kind| kind.typed().is_some());
        typed.max_by_key(|&kind| kind == Kind::TIME).unwrap_or(Kind::Unknown)
    }

    /// The error for standing where a `wanted` is needed.
    pub fn mismatch(self, wanted: Type) -> Diagnostic {
        let help = match (self, wanted) {
            (_, Type::Enum(declared)) => format!("write a value such as {wanted}#{}", declared.values()[0]),
            (Kind::Integer | Kind::Real, Type::Time) => "a bare number is not a TIME: give a unit, as in T#5s".into(),
            (Kind::Enum(_), _) => "compare it with a signal of its enum".into(),
            (Kind::Real, _) => {
                let help = "convert the other value with TO_REAL, or round this one with a conversion";
                return Diagnostic::new(Code::DoesNotFit, format!("a real number does not fit {wanted}")).help(help);
            }
            (Kind::Typed(own), Type::Bool) if own.is_number() => "compare it, as in x <> 0".into(),
            _ => format!("convert it with TO_{wanted}(...)"),
        };
        Diagnostic::new(Code::TypeMismatch, format!("expected {wanted}, found {self}")).help(help)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Kind::Unknown => "a value",
            Kind::Integer => "a whole number",
            Kind::Real => "a real number",
            Kind::Enum(_) => "an enum's value",
            Kind::Typed(ty) => ty.name(),
        })
    }
}
