//! What types each function takes and gives.

use super::Kind;
use crate::diagnostic::{Code, Diagnostic};
use crate::value::{Function, Op, Reduction, Type};

pub struct Signature {
    pub result: Kind,
    /// What each operand must become. One that stays untyped takes the type that the result does,
    /// or stands alone if the result has a type already.
    pub operands: Vec<Kind>,
}

/// The operand to blame, and an error that has no place yet.
type Mismatch = (usize, Diagnostic);

/// `kinds` has as many operands as the function takes.
pub fn signature(function: Function, kinds: &[Kind]) -> Result<Signature, Mismatch> {
    use Op::*;
    let call = Call { function, kinds };
    let all = |kind: Kind, result: Kind| Signature { result, operands: vec![kind; kinds.len()] };
    let uniform = |kind: Kind| all(kind, kind);
    let led_by = |first: Kind, rest: Kind| {
        let mut signature = uniform(rest);
        signature.operands[0] = first;
        signature
    };
    let arithmetic = |ty: Type| ty.is_number() || ty == Type::Time;
    let bitwise = |ty: Type| ty == Type::Bool || ty.is_integer() || ty.is_bit_string();
    Ok(match function {
        Function::Op(Mul | Div) if kinds.contains(&Kind::TIME) => call.scaled_time()?,
        Function::Op(Add | Sub | Neg | Abs) => uniform(call.common(0, "numbers or TIME", arithmetic)?),
        Function::Op(Mul | Div) => uniform(call.common(0, "numbers", Type::is_number)?),
        Function::Op(Mod) => uniform(call.common(0, "integers", |ty| ty.is_integer() || ty == Type::Time)?),
        Function::Op(And | Or | Xor | Not) => uniform(call.common(0, "BOOL, integers or bit strings", bitwise)?),
        Function::Op(Eq | Ne | Lt | Le | Gt | Ge) => all(call.joined(0)?, Kind::BOOL),
        Function::Op(Pow) if kinds == [Kind::Integer; 2] => uniform(Kind::Integer),
        Function::Op(Pow | Sqrt | Ln | Log | Exp | Sin | Cos | Tan | Asin | Acos | Atan) => uniform(call.real()?),
        Function::Op(Trunc) => all(call.real()?, Kind::Typed(Type::Dint)),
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
            all(call.exactly(Type::Bool)?, Kind::Typed(Type::Dint))
        }
        Function::Reduce(Reduction::Sum) => uniform(match call.common(0, "numbers or TIME", arithmetic)? {
            Kind::Typed(ty) if ty.widens_to(Type::Dint) => Kind::Typed(Type::Dint),
            kind => kind,
        }),
        Function::Convert { to: Type::Enum(_), .. } => {
            let error = Diagnostic::new(Code::TypeMismatch, "nothing converts to an enum");
            return Err((0, error.help("choose among its values with MUX or IF")));
        }
        Function::Convert { from, to } => all(from.map_or(Ok(kinds[0]), |from| call.exactly(from))?, Kind::Typed(to)),
    })
}

struct Call<'a> {
    function: Function,
    kinds: &'a [Kind],
}

impl Call<'_> {
    fn require(&self, place: usize, what: &str, allowed: impl Fn(Type) -> bool) -> Result<(), Mismatch> {
        let kind = self.kinds[place];
        if kind == Kind::Unknown || allowed(kind.alone()) {
            return Ok(());
        }
        let help = match (self.function, kind) {
            (Function::Reduce(_), Kind::BOOL) => "COUNT gives the number of TRUE cells",
            _ => "convert it first, with a function such as TO_DINT",
        };
        let message = format!("{} takes {what}, not {kind}", self.function);
        Err((place, Diagnostic::new(Code::TypeMismatch, message).help(help)))
    }

    fn common(&self, from: usize, what: &str, allowed: impl Fn(Type) -> bool) -> Result<Kind, Mismatch> {
        (from..self.kinds.len()).try_for_each(|place| self.require(place, what, &allowed))?;
        self.joined(from)
    }

    /// Typed operands are joined first, so that a number meets the type of them all.
    fn joined(&self, from: usize) -> Result<Kind, Mismatch> {
        let operands = || self.kinds.iter().copied().enumerate().skip(from);
        let typed = operands().filter(|(_, kind)| kind.typed().is_some());
        let untyped = operands().filter(|(_, kind)| kind.typed().is_none());
        typed.chain(untyped).try_fold(Kind::Unknown, |so_far, (place, kind)| {
            so_far.join(kind).ok_or_else(|| (place, self.clash(so_far, kind)))
        })
    }

    fn clash(&self, so_far: Kind, kind: Kind) -> Diagnostic {
        let mismatch = kind.mismatch(so_far.alone());
        if kind.typed().is_none() {
            return mismatch;
        }
        let message = format!("{} cannot combine {so_far} and {kind}: no type holds both", self.function);
        Diagnostic { message, ..mismatch }
    }

    fn exactly(&self, ty: Type) -> Result<Kind, Mismatch> {
        if self.kinds[0].suits(ty) { Ok(Kind::Typed(ty)) } else { Err((0, self.kinds[0].mismatch(ty))) }
    }

    fn integer(&self, place: usize) -> Result<Kind, Mismatch> {
        let what = format!("an integer as {}", self.function.pin_name(place));
        self.require(place, &what, Type::is_integer)?;
        Ok(Kind::Typed(self.kinds[place].alone()))
    }

    /// The narrowest real that holds every operand.
    fn real(&self) -> Result<Kind, Mismatch> {
        (0..self.kinds.len()).try_fold(Kind::Unknown, |so_far, place| {
            self.require(place, "numbers", Type::is_number)?;
            let kind = self.kinds[place];
            let real = match kind {
                Kind::Unknown | Kind::Enum(_) => Some(kind),
                Kind::Typed(ty) => ty.join(Type::Real).map(Kind::Typed),
                Kind::Integer | Kind::Real => Some(Kind::Real),
            };
            real.and_then(|real| so_far.join(real)).ok_or_else(|| (place, kind.mismatch(Type::Lreal)))
        })
    }

    fn scaled_time(&self) -> Result<Signature, Mismatch> {
        let first_time = self.kinds.iter().position(|&kind| kind == Kind::TIME);
        let scaled = if self.function == Function::Op(Op::Div) { Some(0) } else { first_time };
        let operands = self.kinds.iter().enumerate().map(|(place, &kind)| match kind {
            Kind::TIME if Some(place) == scaled => Ok(kind),
            Kind::TIME => {
                let error = Diagnostic::new(Code::TypeMismatch, "a TIME is multiplied or divided by a number only");
                Err((place, error.help("TO_LREAL(...) gives a TIME as milliseconds")))
            }
            Kind::Integer => Ok(Kind::Typed(Type::Lint)),
            _ => self.require(place, "numbers", Type::is_number).map(|()| Kind::Typed(kind.alone())),
        });
        Ok(Signature { result: Kind::TIME, operands: operands.collect::<Result<_, _>>()? })
    }
}
