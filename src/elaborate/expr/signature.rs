//! What types each function takes and gives.

use super::TypeKind;
use crate::diagnostic::{Code, Diagnostic};
use crate::value::{Function, Op, Reduction, Type};

pub struct Signature {
    pub result: TypeKind,
    /// What each operand must become. One that stays untyped takes the type that the result does,
    /// or stands alone if the result has a type already.
    pub operands: Vec<TypeKind>,
}

/// The operand to blame, and an error that has no place yet.
type Mismatch = (usize, Diagnostic);

/// `kinds` has as many operands as the function takes.
pub fn signature(function: Function, kinds: &[TypeKind]) -> Result<Signature, Mismatch> {
    use Op::*;
    let call = CallTypes { function, kinds };
    let all = |kind: TypeKind, result: TypeKind| Signature { result, operands: vec![kind; kinds.len()] };
    let uniform = |kind: TypeKind| all(kind, kind);
    let led_by = |first: TypeKind, rest: TypeKind| {
        let mut signature = uniform(rest);
        signature.operands[0] = first;
        signature
    };
    let arithmetic = |ty: Type| ty.is_number() || ty == Type::Time;
    let bitwise = |ty: Type| ty == Type::Bool || ty.is_integer() || ty.is_bit_string();
    Ok(match function {
        Function::Op(Mul | Div) if kinds.contains(&TypeKind::TIME) => call.scaled_time()?,
        Function::Op(Add | Sub | Neg | Abs) => uniform(call.common("numbers or TIME", arithmetic)?),
        Function::Op(Mul | Div) => uniform(call.common("numbers", Type::is_number)?),
        Function::Op(Mod) => uniform(call.common("integers", |ty| ty.is_integer() || ty == Type::Time)?),
        Function::Op(And | Or | Xor | Not) => uniform(call.common("BOOL, integers or bit strings", bitwise)?),
        Function::Op(Eq | Ne | Lt | Le | Gt | Ge) => all(call.joined(0)?, TypeKind::BOOL),
        Function::Op(Pow) if kinds == [TypeKind::Integer; 2] => uniform(TypeKind::Integer),
        Function::Op(Pow | Sqrt | Ln | Log | Exp | Sin | Cos | Tan | Asin | Acos | Atan) => uniform(call.real()?),
        Function::Op(Trunc) => all(call.real()?, TypeKind::Typed(Type::Dint)),
        Function::Op(Shl | Shr | Rol | Ror) => {
            call.require(0, "BOOL, an integer or a bit string", bitwise)?;
            Signature { result: kinds[0], operands: vec![kinds[0], call.integer(1)?] }
        }
        Function::Op(Min | Max | Convert(_))
        | Function::Move
        | Function::Limit
        | Function::Reduce(Reduction::Least | Reduction::Greatest) => uniform(call.joined(0)?),
        Function::Sel => led_by(call.exactly(Type::Bool)?, call.joined(1)?),
        Function::Mux => led_by(call.integer(0)?, call.joined(1)?),
        Function::Reduce(Reduction::All | Reduction::Any) => uniform(call.exactly(Type::Bool)?),
        Function::Reduce(Reduction::Count | Reduction::First) => {
            all(call.exactly(Type::Bool)?, TypeKind::Typed(Type::Dint))
        }
        Function::Reduce(Reduction::Sum) => uniform(match call.common("numbers or TIME", arithmetic)? {
            TypeKind::Typed(ty) if ty.widens_to(Type::Dint) => TypeKind::Typed(Type::Dint),
            kind => kind,
        }),
        Function::Convert { to: Type::Enum(_), .. } => {
            let error = Diagnostic::new(Code::TypeMismatch, "nothing converts to an enum");
            return Err((0, error.help("choose among its values with MUX or IF")));
        }
        Function::Convert { from, to } => {
            all(from.map_or(Ok(kinds[0]), |from| call.exactly(from))?, TypeKind::Typed(to))
        }
    })
}

struct CallTypes<'a> {
    function: Function,
    kinds: &'a [TypeKind],
}

impl CallTypes<'_> {
    fn require(&self, place: usize, what: &str, allowed: impl Fn(Type) -> bool) -> Result<(), Mismatch> {
        let kind = self.kinds[place];
        if kind == TypeKind::Unknown || allowed(kind.alone()) {
            return Ok(());
        }
        let help = match (self.function, kind) {
            (Function::Reduce(_), TypeKind::BOOL) => "COUNT gives the number of TRUE cells",
            _ => "convert it first, with a function such as TO_DINT",
        };
        let message = format!("{} takes {what}, not {kind}", self.function);
        Err((place, Diagnostic::new(Code::TypeMismatch, message).help(help)))
    }

    fn common(&self, what: &str, allowed: impl Fn(Type) -> bool) -> Result<TypeKind, Mismatch> {
        (0..self.kinds.len()).try_for_each(|place| self.require(place, what, &allowed))?;
        self.joined(0)
    }

    /// Typed operands are joined first, so that a number meets the type of them all.
    fn joined(&self, from: usize) -> Result<TypeKind, Mismatch> {
        let operands = || self.kinds.iter().copied().enumerate().skip(from);
        let typed = operands().filter(|(_, kind)| kind.typed().is_some());
        let untyped = operands().filter(|(_, kind)| kind.typed().is_none());
        typed.chain(untyped).try_fold(TypeKind::Unknown, |so_far, (place, kind)| {
            so_far.join(kind).ok_or_else(|| (place, self.clash(so_far, kind)))
        })
    }

    fn clash(&self, so_far: TypeKind, kind: TypeKind) -> Diagnostic {
        let mismatch = kind.mismatch(so_far.alone());
        if kind.typed().is_none() {
            return mismatch;
        }
        let message = format!("{} cannot combine {so_far} and {kind}: no type holds both", self.function);
        Diagnostic { message, ..mismatch }
    }

    fn exactly(&self, ty: Type) -> Result<TypeKind, Mismatch> {
        if self.kinds[0].suits(ty) { Ok(TypeKind::Typed(ty)) } else { Err((0, self.kinds[0].mismatch(ty))) }
    }

    fn integer(&self, place: usize) -> Result<TypeKind, Mismatch> {
        let what = format!("an integer as {}", self.function.pin_name(place));
        self.require(place, &what, Type::is_integer)?;
        Ok(TypeKind::Typed(self.kinds[place].alone()))
    }

    /// The narrowest real that holds every operand.
    fn real(&self) -> Result<TypeKind, Mismatch> {
        (0..self.kinds.len()).try_fold(TypeKind::Unknown, |so_far, place| {
            self.require(place, "numbers", Type::is_number)?;
            let kind = self.kinds[place];
            let real = match kind {
                TypeKind::Unknown | TypeKind::Enum(_) => Some(kind),
                TypeKind::Typed(ty) => ty.join(Type::Real).map(TypeKind::Typed),
                TypeKind::Integer | TypeKind::Real => Some(TypeKind::Real),
            };
            real.and_then(|real| so_far.join(real)).ok_or_else(|| (place, kind.mismatch(Type::Lreal)))
        })
    }

    fn scaled_time(&self) -> Result<Signature, Mismatch> {
        let first_time = self.kinds.iter().position(|&kind| kind == TypeKind::TIME);
        let scaled = if self.function == Function::Op(Op::Div) { Some(0) } else { first_time };
        let operands = self.kinds.iter().enumerate().map(|(place, &kind)| match kind {
            TypeKind::TIME if Some(place) == scaled => Ok(kind),
            TypeKind::TIME => {
                let error = Diagnostic::new(Code::TypeMismatch, "a TIME is multiplied or divided by a number only");
                Err((place, error.help("TO_LREAL(...) gives a TIME as milliseconds")))
            }
            TypeKind::Integer => Ok(TypeKind::Typed(Type::Lint)),
            _ => self.require(place, "numbers", Type::is_number).map(|()| TypeKind::Typed(kind.alone())),
        });
        Ok(Signature { result: TypeKind::TIME, operands: operands.collect::<Result<_, _>>()? })
    }
}
