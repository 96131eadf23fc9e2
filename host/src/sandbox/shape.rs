//! What can be told about a module without running it. Every error is addressed to its author.

use std::fmt;

use wasmtime::wasmparser::types::{EntityType, Types};
use wasmtime::wasmparser::{Parser, ValType};
use wasmtime::{Engine, FuncType};

use super::{bounds, imports};
use crate::games::{Int, Part, Role};
use crate::limits::{Limits, MIB, MODULE_BYTES, TABLE_ELEMENTS};
use crate::text::{grouped, listed, shortened};

pub const ABI_VERSION: u32 = 1;
pub const COMMAND: &str = "_start";
pub const INITIALIZE: &str = "_initialize";

const PAGE_BYTES: u64 = 1 << 16;

/// A valid module, within the bounds on compile time.
pub struct Shape<'a> {
    bytes: &'a [u8],
    types: Types,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    Abi,
    Stdio,
}

impl<'a> Shape<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, String> {
        const MAGIC: &[u8] = b"\0asm";
        Err(match bytes {
            [] => "the file is empty: build or copy it again",
            _ if bytes.len() > MODULE_BYTES => "the file is over the limit of 16 MiB: build with --release, and strip it",
            _ if bytes.len() < 8 && MAGIC.starts_with(&bytes[..bytes.len().min(4)]) => {
                "the file is cut short: build or copy it again"
            }
            _ if Parser::is_component(bytes) => {
                "it is a component, not a core module: build for wasm32-unknown-unknown or wasm32-wasip1"
            }
            _ if bytes.starts_with(MAGIC) => return Ok(Self { bytes, types: bounds::validate(bytes)? }),
            _ if bytes.trim_ascii_start().starts_with(b"(module") => {
                "it is not wasm but WebAssembly text: convert it with wat2wasm"
            }
            _ => "it is not wasm: hand in the compiled .wasm file, not source code, an archive or a native program",
        }
        .into())
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    fn exports(&self) -> impl Iterator<Item = (&str, EntityType)> {
        Vec::from_iter(self.types.as_ref().core_exports().into_iter().flatten()).into_iter()
    }

    fn export(&self, name: &str) -> Option<EntityType> {
        self.exports().find(|&(export, _)| export == name).map(|(_, kind)| kind)
    }

    fn signature(&self, kind: EntityType) -> Option<Signature> {
        let EntityType::Func(id) = kind else { return None };
        let function = self.types[id].unwrap_func();
        Some(Signature { parameters: function.params().into(), results: function.results().into() })
    }

    /// The roles whose turn function it exports.
    pub fn parts(&self) -> Vec<Part> {
        Part::all().filter(|part| self.export(&turn_export(part.role()).0).is_some()).collect()
    }

    pub fn is_stdio(&self) -> bool {
        self.export(COMMAND).is_some() && self.parts().is_empty() && self.newer_abi().is_none()
    }

    fn newer_abi(&self) -> Option<u32> {
        let turns =
            self.exports().filter_map(|(name, _)| name.strip_suffix("_turn")?.rsplit_once("_v"));
        turns.filter_map(|(_, version)| version.parse().ok()).find(|&version| version > ABI_VERSION)
    }

    /// Why the module plays no role at all.
    pub fn why_no_role(&self) -> String {
        if let Some(version) = self.newer_abi() {
            return newer_abi(version);
        }
        let turns =
            listed(Part::all().map(|part| format!("`{}`", turn_export(part.role()).0)), "or");
        format!(
            "it has no export {turns}, and no `{COMMAND}`: name the bot in the SDK's export macro"
        )
    }

    /// How the module plays `role`, if it can.
    pub fn interface(&self, role: &Role) -> Result<Interface, String> {
        let typed_so = |(name, wanted): (String, Signature)| match self
            .export(&name)
            .map(|e| self.signature(e))
        {
            Some(Some(found)) if found != wanted => {
                Err(format!("its export `{name}` has the type {found}, and needs {wanted}"))
            }
            Some(None) => Err(format!("its export `{name}` must be a function of type {wanted}")),
            _ => Ok(()),
        };
        let (turn, _) = turn_export(role);
        if self.is_stdio() {
            return typed_so((COMMAND.into(), Signature::new("", ""))).map(|()| Interface::Stdio);
        } else if self.export(&turn).is_some() {
            let exports = [
                turn_export(role),
                start_export(role),
                (INITIALIZE.into(), Signature::new("", "")),
            ];
            return exports.into_iter().try_for_each(typed_so).map(|()| Interface::Abi);
        }
        let others = listed(self.parts().iter().map(|part| part.role().name), "and a");
        Err(match self.newer_abi() {
            Some(version) => newer_abi(version),
            None if others.is_empty() => {
                format!("the export `{turn}` is missing: name the bot in `export_{}!`", role.name)
            }
            None => format!(
                "wrong role: it is a {others}, not a {} (it has no export `{turn}`)",
                role.name
            ),
        })
    }

    /// How many imports it has, if the host offers them all.
    pub fn check_imports(&self) -> Result<usize, String> {
        let imports: Vec<_> = self.types.as_ref().core_imports().into_iter().flatten().collect();
        for &(module, name, kind) in &imports {
            let shown = shortened(&format!("{module}.{name}"), 80);
            let version = module.strip_prefix("ratrace_v").and_then(|version| version.parse().ok());
            let offered = imports::all().find(|import| (import.0, import.1) == (module, name));
            return Err(match (offered, version) {
                (Some((.., wanted)), _) if self.signature(kind).as_ref() == Some(&wanted) => {
                    continue;
                }
                (Some((.., wanted)), _) => {
                    format!("its import `{shown}` must be a function of type {wanted}")
                }
                (None, Some(version)) if version > ABI_VERSION => newer_abi(version),
                (None, _) => format!(
                    "unknown import `{shown}`: a bot may import only `{}.log` and WASI preview 1",
                    imports::HOST_MODULE
                ),
            });
        }
        Ok(imports.len())
    }

    /// Whether its memory and table start within their caps.
    pub fn check_size(&self, limits: &Limits) -> Result<(), String> {
        let types = self.types.as_ref();
        let memory = (0..types.memory_count())
            .map(|index| types.memory_at(index).initial * PAGE_BYTES)
            .sum::<u64>();
        let table =
            (0..types.table_count()).map(|index| types.table_at(index).initial).sum::<u64>();
        if memory > limits.memory_bytes() as u64 {
            let (asked, cap) = (memory.div_ceil(MIB as u64), limits.memory_mib);
            Err(format!(
                "its memory starts at {asked} MiB, over the cap of {cap} MiB: shrink its static arrays or its stack"
            ))
        } else if types.table_count() > 1 || table > TABLE_ELEMENTS as u64 {
            let cap = grouped(TABLE_ELEMENTS as u64);
            Err(format!("its tables are over the cap: use one table of at most {cap} elements"))
        } else {
            Ok(())
        }
    }
}

fn newer_abi(version: u32) -> String {
    format!(
        "it is built for the newer bot ABI version {version}, and this ratrace speaks version \
         {ABI_VERSION}: upgrade ratrace, or build with the SDK that `ratrace new` gives"
    )
}

pub fn turn_export(role: &Role) -> (String, Signature) {
    let parameters = role.parameters.iter().map(|int| if *int == Int::I64 { 'I' } else { 'i' });
    (
        format!("{}_v{ABI_VERSION}_turn", role.name),
        Signature::new(&String::from_iter(parameters), "i"),
    )
}

pub fn start_export(role: &Role) -> (String, Signature) {
    (format!("{}_v{ABI_VERSION}_start", role.name), Signature::new("Ii", ""))
}

#[derive(Clone, PartialEq, Eq)]
pub struct Signature {
    parameters: Vec<ValType>,
    results: Vec<ValType>,
}

impl Signature {
    /// From letters: `i` is an i32, `I` an i64 and `F` an f64.
    pub fn new(parameters: &str, results: &str) -> Self {
        let kind = |letter: char| match letter {
            'I' => ValType::I64,
            'F' => ValType::F64,
            _ => ValType::I32,
        };
        let types = |letters: &str| letters.chars().map(kind).collect();
        Self { parameters: types(parameters), results: types(results) }
    }

    pub fn to_type(&self, engine: &Engine) -> FuncType {
        let convert = |kind: &ValType| match kind {
            ValType::I64 => wasmtime::ValType::I64,
            ValType::F64 => wasmtime::ValType::F64,
            _ => wasmtime::ValType::I32,
        };
        FuncType::new(engine, self.parameters.iter().map(convert), self.results.iter().map(convert))
    }

    pub fn describes(&self, function: &FuncType) -> bool {
        FuncType::eq(&self.to_type(function.engine()), function)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |types: &[ValType]| Vec::from_iter(types.iter().map(ValType::to_string)).join(", ");
        write!(f, "({}) -> ({})", list(&self.parameters), list(&self.results))
    }
}
