//! The type of a term, which a number may not have yet.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic};
use crate::value::{EnumType, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeKind {
    /// Its error has been reported, or it is on a loop whose type is still being sought.
    Unknown,
    Integer,
    Real,
    /// A value that several enums have. This is just one of them.
    Enum(EnumType),
    Typed(Type),
}

impl TypeKind {
    pub const BOOL: TypeKind = TypeKind::Typed(Type::Bool);
    pub const TIME: TypeKind = TypeKind::Typed(Type::Time);

    pub fn of(scalar: Scalar) -> TypeKind {
        match scalar {
            Scalar::Integer(_) => TypeKind::Integer,
            Scalar::Real(_) => TypeKind::Real,
            Scalar::Typed(value) => TypeKind::Typed(value.ty()),
        }
    }

    pub fn typed(self) -> Option<Type> {
        match self {
            TypeKind::Typed(ty) => Some(ty),
            _ => None,
        }
    }

    /// The type that it has when it meets no other.
    pub fn alone(self) -> Type {
        match self {
            TypeKind::Typed(ty) => ty,
            TypeKind::Real => Type::Lreal,
            TypeKind::Enum(declared) => Type::Enum(declared),
            TypeKind::Integer | TypeKind::Unknown => Type::Dint,
        }
    }

    /// Whether it can become a `ty` by itself, if its constants fit.
    pub fn suits(self, ty: Type) -> bool {
        match self {
            TypeKind::Unknown => true,
            TypeKind::Integer => !matches!(ty, Type::Time | Type::Enum(_)),
            TypeKind::Real => ty.is_real(),
            TypeKind::Enum(_) => matches!(ty, Type::Enum(_)),
            TypeKind::Typed(own) => own.widens_to(ty),
        }
    }

    /// The narrowest kind that both can become.
    pub fn join(self, other: TypeKind) -> Option<TypeKind> {
        match (self, other) {
            (TypeKind::Unknown, kind) | (kind, TypeKind::Unknown) => Some(kind),
            (TypeKind::Typed(a), TypeKind::Typed(b)) => a.join(b).map(TypeKind::Typed),
            (TypeKind::Typed(ty), number) | (number, TypeKind::Typed(ty)) => {
                number.suits(ty).then_some(TypeKind::Typed(ty))
            }
            (TypeKind::Integer, TypeKind::Integer) => Some(TypeKind::Integer),
            (TypeKind::Enum(_), TypeKind::Enum(_)) => Some(self),
            (TypeKind::Enum(_), _) | (_, TypeKind::Enum(_)) => None,
            _ => Some(TypeKind::Real),
        }
    }

    /// A guess at the result of operands that do not go together. On a loop they may yet come to,
    /// as `previous * 2` does once `previous` is known to be a TIME.
    pub fn likeliest(kinds: &[TypeKind]) -> TypeKind {
        let typed = kinds.iter().copied().filter(|kind| kind.typed().is_some());
        typed.max_by_key(|&kind| kind == TypeKind::TIME).unwrap_or(TypeKind::Unknown)
    }

    /// The error for standing where a `wanted` is needed.
    pub fn mismatch(self, wanted: Type) -> Diagnostic {
        let help = match (self, wanted) {
            (_, Type::Enum(declared)) => format!("write a value such as {wanted}#{}", declared.values()[0]),
            (TypeKind::Integer | TypeKind::Real, Type::Time) => {
                "a bare number is not a TIME: give a unit, as in T#5s".into()
            }
            (TypeKind::Enum(_), _) => "compare it with a signal of its enum".into(),
            (TypeKind::Real, _) => {
                let help = "convert the other value with TO_REAL, or round this one with a conversion";
                return Diagnostic::new(Code::DoesNotFit, format!("a real number does not fit {wanted}")).help(help);
            }
            (TypeKind::Typed(own), Type::Bool) if own.is_number() => "compare it, as in x <> 0".into(),
            _ => format!("convert it with TO_{wanted}(...)"),
        };
        Diagnostic::new(Code::TypeMismatch, format!("expected {wanted}, found {self}")).help(help)
    }
}

impl fmt::Display for TypeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            TypeKind::Unknown => "a value",
            TypeKind::Integer => "a whole number",
            TypeKind::Real => "a real number",
            TypeKind::Enum(_) => "an enum's value",
            TypeKind::Typed(ty) => ty.name(),
        })
    }
}
