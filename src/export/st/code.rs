//! An expression's text, with what is known of its value.

use std::ops::RangeInclusive;

use crate::value::{Type, Value};

/// How tightly an expression's outermost operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    Xor,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    /// As it is assigned.
    pub text: String,
    /// A TIME that is worked out is a LINT of nanoseconds, so this is TIME only for a pin's own variable.
    pub ty: Type,
    pub(super) precedence: Precedence,
    pub value: Option<Value>,
    /// A bare number, which takes its type from what stands beside it.
    pub(super) is_untyped: bool,
    /// Where an integer lies.
    pub range: RangeInclusive<i128>,
    /// PLCs work out 8 and 16 bits in 32. Where that can show, this is a form that cuts the result to its type.
    pub(super) cut: Option<String>,
    /// What it was converted from, if converting it back gives just that.
    pub(super) origin: Option<Box<Code>>,
}

impl Code {
    /// A variable or a call.
    pub fn atom(text: impl Into<String>, ty: Type) -> Code {
        let (text, precedence, range) = (text.into(), Precedence::Atom, ty.range());
        Code { text, ty, precedence, value: None, is_untyped: false, range, cut: None, origin: None }
    }

    pub fn within(self, range: RangeInclusive<i128>) -> Code {
        Code { range, ..self }
    }

    pub fn is_atom(&self) -> bool {
        self.precedence == Precedence::Atom
    }

    pub fn as_integer(&self) -> Option<i128> {
        self.value.filter(|_| !self.ty.is_real()).map(Value::as_integer)
    }

    /// Whether it is a TIME's variable or literal, in nanoseconds.
    pub fn is_from_time(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.ty == Type::Time)
    }

    /// With no more bits than its type has.
    pub(super) fn exact(self) -> Code {
        match self.cut {
            Some(text) => Code::atom(text, self.ty),
            None => self,
        }
    }

    pub(super) fn typed(self) -> Code {
        if !self.is_untyped {
            return self;
        }
        Code { text: format!("{}#{}", self.ty, self.text), is_untyped: false, precedence: Precedence::Atom, ..self }
    }

    pub(super) fn call(name: &str, arguments: impl IntoIterator<Item = Code>, ty: Type) -> Code {
        let arguments: Vec<Code> = arguments.into_iter().collect();
        let has_type = |ty| arguments.iter().any(|argument| argument.ty == ty && !argument.is_untyped);
        let written = arguments.iter().cloned().map(|code| if has_type(code.ty) { code } else { code.typed() });
        Code::atom(format!("{name}({})", written.map(|code| code.exact().text).collect::<Vec<_>>().join(", ")), ty)
    }

    pub(super) fn prefix(operator: &str, operand: Code) -> Code {
        let text = format!("{operator}{}", operand.bracketed(!operand.is_atom()));
        Code { precedence: Precedence::Prefix, ..Code::atom(text, operand.ty) }
    }

    pub(super) fn infix(left: &Code, operator: &str, precedence: Precedence, right: &Code, ty: Type) -> Code {
        use Precedence::*;
        // Editors differ on how OR and XOR rank, and readers on AND, so those never mix without brackets.
        let is_logic = precedence <= And;
        let needs_brackets = |operand: &Code, is_right: bool| match operand.precedence {
            Atom => false,
            Prefix => !is_logic && (is_right || operand.text.starts_with("NOT")),
            inner if is_logic => inner <= And && inner != precedence,
            inner => inner < precedence || (inner == precedence && (is_right || inner == Comparison)),
        };
        let (left, right) = (left.bracketed(needs_brackets(left, false)), right.bracketed(needs_brackets(right, true)));
        Code { precedence, ..Code::atom(format!("{left} {operator} {right}"), ty) }
    }

    fn bracketed(&self, needed: bool) -> String {
        if needed { format!("({})", self.text) } else { self.text.clone() }
    }
}
