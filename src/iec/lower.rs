//! Turns the bodies of a POU into statements, whichever language they are in.

use super::code::Code;
use super::model::{Body, Order, Passage, SourcePlace};
use super::report::Report;
use super::symbols::{Definer, PouId, Symbols};
use super::{network, st};
use crate::diagnostic::Code as ErrorCode;

pub fn lower(symbols: &Symbols, id: PouId, order: Order, report: &mut Report) -> Code {
    let (mut code, dialect) = (Code::default(), symbols.dialect);
    let pou = match symbols.pous[id].definer {
        Definer::Pou(pou) => pou,
        Definer::Standard(text) => {
            code.statements = st::statements(&Passage::at(text, SourcePlace::default()), dialect, &mut code, report);
            return code;
        }
        Definer::Structure | Definer::Globals(_) => return code,
    };
    let declared = &symbols.pous[id];
    for (_, twice) in declared.variables.iter().enumerate().filter(|&(variable, _)| declared.is_repeated(variable)) {
        report.add(ErrorCode::DuplicateName, twice.place, format!("`{}` is declared twice", twice.name));
    }
    for fault in &pou.faults {
        report.add(fault.code, fault.place, &fault.message);
    }
    for body in &pou.bodies {
        let statements = match body {
            Body::Text(text) => st::statements(text, dialect, &mut code, report),
            Body::Drawing(drawing) => network::statements(symbols, drawing, order, &mut code, report),
            Body::Chart(chart) => st::statements(&chart.statements, dialect, &mut code, report),
            Body::Unsupported(place, need) => {
                report.needs(*place, need);
                continue;
            }
        };
        code.statements.extend(statements);
    }
    code
}
