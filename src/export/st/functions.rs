//! The `F_` functions, for what a PLC's own operators do otherwise. Each is added when it is first asked for.

use super::library::Library;
use super::literal::SCALE;
use super::unit::{Declaration, Section, Unit, UnitKind};
use crate::iec::model::Dialect;
use crate::value::{EnumType, Function, Op, Type, Value};

/// A function's parts. In its body, `$` stands for its name.
struct Definition<'a> {
    name: String,
    about: &'a str,
    inputs: &'a [(&'a str, Type)],
    locals: &'a [(&'a str, Type)],
    result: Type,
}

impl<'a> Definition<'a> {
    fn new(name: impl Into<String>, about: &'a str, inputs: &'a [(&'a str, Type)], result: Type) -> Definition<'a> {
        Definition { name: name.into(), about, inputs, locals: &[], result }
    }
}

impl Library {
    fn function(&mut self, definition: Definition, body: impl FnOnce(&mut Library) -> String) -> String {
        let Definition { name, about, inputs, locals, result } = definition;
        // Two files may each have an enum of one name.
        let key = (name, inputs[0].1, result);
        if let Some(name) = self.functions.get(&key) {
            return name.clone();
        }
        let (body, name) = (body(self), self.global_name(&key.0));
        let sections = [(Section::Input, inputs), (Section::Local, locals)];
        let variables =
            sections.iter().flat_map(|&(section, list)| list.iter().map(move |&variable| (section, variable)));
        let variables =
            variables.map(|(section, (name, ty))| Declaration::new(section, name, self.data_type(ty))).collect();
        let body = body.replace('$', &name).lines().map(String::from).collect();
        let kind = UnitKind::Function(self.data_type(result));
        self.units.push(Unit { kind, name: name.clone(), about: about.into(), variables, body });
        self.functions.insert(key, name.clone());
        name
    }

    pub(super) fn nanoseconds(&mut self) -> String {
        let about = "A TIME in nanoseconds, to the nearest microsecond.";
        self.function(Definition::new("F_NS", about, &[("IN", Type::Time)], Type::Lint), |library| {
            String::from(match library.dialect {
                Dialect::Beremiz | Dialect::Openplc => "$ := LREAL_TO_LINT(TIME_TO_LREAL(IN) * 1.0E6) * 1000;",
                Dialect::Openplc4 => "$ := LREAL_TO_LINT(TIME_TO_LREAL(IN) * 1.0E3) * 1000;",
                Dialect::Codesys => "$ := TIME_TO_LINT(IN) * 1_000_000;",
            })
        })
    }

    pub(super) fn duration(&mut self) -> String {
        self.function(
            Definition::new("F_TIME", "Nanoseconds as a TIME.", &[("IN", Type::Lint)], Type::Time),
            |library| {
                String::from(match library.dialect {
                    Dialect::Beremiz | Dialect::Openplc => "$ := LREAL_TO_TIME(LINT_TO_LREAL(IN) / 1.0E9);",
                    Dialect::Openplc4 => "$ := LREAL_TO_TIME(LINT_TO_LREAL(IN) / 1.0E6);",
                    Dialect::Codesys => "$ := LINT_TO_TIME(IN / 1_000_000);",
                })
            },
        )
    }

    pub(super) fn division(&mut self, op: Op, ty: Type) -> String {
        let (about, usual, by_minus_one) = match op {
            Op::Div => ("Division that never stops the PLC: by zero it gives 0.", "IN1 / IN2", "-IN1"),
            _ => ("A remainder that never stops the PLC: by zero it gives 0.", "IN1 MOD IN2", "0"),
        };
        let mut arms = vec![("IN2 = 0".into(), "0".into())];
        if ty.repr().is_signed() {
            arms.push(("IN2 = -1".into(), by_minus_one.into()));
        }
        let inputs = [("IN1", ty), ("IN2", ty)];
        self.function(Definition::new(format!("F_{}_{ty}", Function::Op(op)), about, &inputs, ty), |_| {
            cases(arms, usual)
        })
    }

    pub(super) fn real_quotient(&mut self, ty: Type) -> String {
        let (about, inputs) =
            ("Division that may be by a constant zero, for an infinity or NaN.", [("IN1", ty), ("IN2", ty)]);
        self.function(Definition::new(format!("F_DIV_{ty}"), about, &inputs, ty), |_| "$ := IN1 / IN2;".into())
    }

    pub(super) fn scaling(&mut self) -> String {
        let (about, inputs) = (
            "IN times 2 to the power of 64 N, for numbers beyond a literal's range.",
            [("IN", Type::Lreal), ("N", Type::Dint)],
        );
        let locals = &[("turn", Type::Dint)];
        self.function(Definition { locals, ..Definition::new("F_SCALED", about, &inputs, Type::Lreal) }, |_| {
            format!(
                "$ := IN;\nFOR turn := 1 TO 16 DO\n  IF turn <= N THEN\n    $ := $ * {SCALE:E};\n  \
                 ELSIF turn <= -N THEN\n    $ := $ / {SCALE:E};\n  END_IF;\nEND_FOR;"
            )
        })
    }

    pub(super) fn guarded_shift(&mut self, op: Op, ty: Type) -> String {
        let (about, inputs) = ("A shift that gives 0 for a count beyond the width.", [("IN", ty), ("N", Type::Dint)]);
        let (shift, width) = (Function::Op(op), ty.repr().width());
        self.function(Definition::new(format!("F_{shift}_{ty}"), about, &inputs, ty), |_| {
            cases(vec![(format!("N >= 0 AND N < {width}"), format!("{shift}(IN, N)"))], &format!("{ty}#0"))
        })
    }

    pub(super) fn power(&mut self, ty: Type) -> String {
        let (about, inputs) = ("A whole power, by repeated squaring. It wraps round.", [("IN1", ty), ("IN2", ty)]);
        let locals = &[("square", ty), ("rest", ty), ("turn", Type::Dint)];
        self.function(Definition { locals, ..Definition::new(format!("F_EXPT_{ty}"), about, &inputs, ty) }, |_| {
            let fraction = "\nIF IN2 < 0 AND IN1 <> 1 AND IN1 <> -1 THEN\n  $ := 0;\nEND_IF;";
            format!(
                "$ := 1;\nsquare := IN1;\nrest := IN2;\nFOR turn := 1 TO {} DO\n  IF rest MOD 2 <> 0 THEN\n    \
                 $ := $ * square;\n  END_IF;\n  square := square * square;\n  rest := rest / 2;\nEND_FOR;{}",
                ty.repr().width(),
                if ty.repr().is_signed() { fraction } else { "" }
            )
        })
    }

    pub(super) fn nearest(&mut self, from: Type, to: Type) -> String {
        let about = format!("The nearest {to} within its range, and the even one on a tie. NaN gives 0.");
        self.function(Definition::new(format!("F_{from}_TO_{to}"), &about, &[("IN", from)], to), |library| {
            // Only matiec rounds a tie as we do.
            if library.dialect.is_matiec() && to.repr().bytes() < 8 {
                return library.saturating(from, to, &format!("{from}_TO_{to}(IN)"));
            }
            let rounded =
                format!("{}({})", library.rounding(), if from == Type::Real { "REAL_TO_LREAL(IN)" } else { "IN" });
            library.saturating(from, to, &if to == Type::Lint { rounded } else { format!("LINT_TO_{to}({rounded})") })
        })
    }

    pub(super) fn truncation(&mut self, from: Type) -> String {
        let about = "Toward zero, within a DINT's range. NaN gives 0.";
        self.function(Definition::new(format!("F_TRUNC_{from}"), about, &[("IN", from)], Type::Dint), |library| {
            library.saturating(from, Type::Dint, "TRUNC(IN)")
        })
    }

    /// In two parts, since PLCs round by adding a half, which is lost on a large number.
    fn rounding(&mut self) -> String {
        let (about, inputs) = ("The nearest whole number, and the even one on a tie.", [("IN", Type::Lreal)]);
        let locals = &[("coarse", Type::Lint), ("rest", Type::Lreal), ("fine", Type::Lint)];
        self.function(Definition { locals, ..Definition::new("F_ROUND", about, &inputs, Type::Lint) }, |library| {
            let tie = "IF ABS(LINT_TO_LREAL(fine) - rest) = 0.5 THEN\n  fine := fine - fine MOD 2;\nEND_IF;\n";
            format!(
                "coarse := LREAL_TO_LINT(IN / 4096.0);\nrest := IN - LINT_TO_LREAL(coarse) * 4096.0;\n\
                 fine := LREAL_TO_LINT(rest);\n{}$ := coarse * 4096 + fine;",
                if library.dialect.is_matiec() { "" } else { tie }
            )
        })
    }

    fn saturating(&mut self, from: Type, to: Type, within: &str) -> String {
        let mut end = |ty, end: &i128| self.constant(Value::from_integer(ty, *end).expect("it is in range")).text;
        let range = to.range();
        let (least, most) = (end(from, range.start()), end(from, range.end()));
        let arms = vec![
            (format!("IN >= {most}"), end(to, range.end())),
            (format!("IN > {least}"), within.into()),
            (format!("IN <= {least}"), end(to, range.start())),
        ];
        cases(arms, "0")
    }

    pub(super) fn place_of(&mut self, declared: EnumType) -> String {
        let (name, inputs) = (format!("F_{}_TO_DINT", declared.name()), [("IN", Type::Enum(declared))]);
        self.function(Definition::new(name, "A value's place, from 0.", &inputs, Type::Dint), |library| {
            library.case_over(declared, |place, value| format!("{value}: $ := {place};"))
        })
    }

    pub(super) fn value_at(&mut self, declared: EnumType) -> String {
        let (name, inputs) = (format!("F_DINT_TO_{}", declared.name()), [("IN", Type::Dint)]);
        self.function(
            Definition::new(name, "The value at a place, from 0.", &inputs, Type::Enum(declared)),
            |library| library.case_over(declared, |place, value| format!("{place}: $ := {value};")),
        )
    }

    pub(super) fn selection(&mut self, declared: EnumType) -> String {
        let ty = Type::Enum(declared);
        let (name, inputs) = (format!("F_SEL_{}", declared.name()), [("G", Type::Bool), ("IN0", ty), ("IN1", ty)]);
        self.function(Definition::new(name, "SEL, for an enumeration.", &inputs, ty), |_| {
            cases(vec![("G".into(), "IN1".into())], "IN0")
        })
    }

    fn case_over(&mut self, declared: EnumType, arm: impl Fn(usize, String) -> String) -> String {
        let values = (0..declared.values().len()).map(|place| (place, Value::new(Type::Enum(declared), place as u64)));
        let arms: String =
            values.map(|(place, value)| format!("  {}\n", arm(place, self.constant(value).text))).collect();
        format!("CASE IN OF\n{arms}END_CASE;")
    }
}

/// A body that gives the result of the first condition that holds.
fn cases(arms: Vec<(String, String)>, otherwise: &str) -> String {
    let give = |result: &str| vec![format!("$ := {result};")];
    let arms = arms.into_iter().map(|(condition, result)| (condition, give(&result))).collect();
    super::unit::branches(arms, give(otherwise)).join("\n")
}
