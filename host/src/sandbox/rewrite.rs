//! What the compiler is given in place of a bot's own bytes.

use wasm_encoder::{CodeSection, ConstExpr, DataSection, RawSection};
use wasmtime::wasmparser::{
    DataKind, DataSectionReader, Operator, Parser, Payload, Result, ValidPayload, Validator,
};

use super::bounds::has_few_segments;
use super::engine::FEATURES;
use super::metering::metered;
use super::revision::Revision;
use crate::model::limits::MODULE_BYTES;

pub fn rewritten(bytes: &[u8], revision: Revision) -> Result<Vec<u8>> {
    let mut validator = Validator::new_with_features(FEATURES);
    let (mut module, mut code, mut functions) =
        (wasm_encoder::Module::new(), CodeSection::new(), 0);
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        if let ValidPayload::Func(function, body) = validator.payload(&payload)? {
            match revision {
                Revision::One => code.raw(body.as_bytes()),
                _ => code.raw(&metered(function.into_validator(Default::default()), &body)?),
            };
            if code.len() == functions {
                module.section(&code);
            }
        } else if let Payload::CodeSectionStart { count, .. } = payload {
            functions = count;
        } else if let Payload::DataSection(data) = &payload
            && !has_few_segments(data)
            && let Some((start, image)) = joined(data)
        {
            module.section(DataSection::new().active(0, &ConstExpr::i32_const(start), image));
        } else if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &bytes[range] });
        }
    }
    Ok(module.finish())
}

/// The data segments as one, with its address, if they all have fixed places near each other. Each
/// segment is compiled to code, and Go makes tens of thousands to leave out runs of zeros.
pub fn joined(data: &DataSectionReader) -> Option<(i32, Vec<u8>)> {
    let segments = data.clone().into_iter().map(|segment| {
        let segment = segment.ok()?;
        let DataKind::Active { offset_expr, .. } = segment.kind else { return None };
        let mut operators = offset_expr.get_operators_reader();
        match (operators.read().ok()?, operators.read().ok()?) {
            (Operator::I32Const { value }, Operator::End) => {
                Some((usize::try_from(value).ok()?, segment.data))
            }
            _ => None,
        }
    });
    let segments: Vec<(usize, &[u8])> = segments.collect::<Option<_>>()?;
    let start = segments.iter().map(|&(address, _)| address).min()?;
    let end = segments.iter().map(|&(address, bytes)| address + bytes.len()).max()?;
    let mut image = (end - start <= MODULE_BYTES).then(|| vec![0; end - start])?;
    for (address, bytes) in segments {
        image[address - start..][..bytes.len()].copy_from_slice(bytes);
    }
    Some((start as i32, image))
}
