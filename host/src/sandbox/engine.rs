//! The engine's settings. Any change here that can alter a result needs a new [`ENGINE`].

use wasmtime::{Config, Engine, OperatorCost, PoolingAllocationConfig, WasmFeatures};

use crate::limits::{Limits, MIB, STACK_BYTES, TABLE_ELEMENTS};

/// Stored with every game, so that games under other fuel prices are never reused.
pub const ENGINE: &str = "wasmtime 48.0.11, revision 1";

/// What Rust and clang emit, and all of it deterministic.
pub const FEATURES: WasmFeatures = WasmFeatures::FLOATS
    .union(WasmFeatures::MUTABLE_GLOBAL)
    .union(WasmFeatures::SIGN_EXTENSION)
    .union(WasmFeatures::SATURATING_FLOAT_TO_INT)
    .union(WasmFeatures::MULTI_VALUE)
    .union(WasmFeatures::BULK_MEMORY)
    .union(WasmFeatures::REFERENCE_TYPES)
    .union(WasmFeatures::SIMD)
    .union(WasmFeatures::EXTENDED_CONST);

/// The price of any call to the host, and of each byte that it moves.
pub const HOST_CALL_FUEL: u64 = 100;
pub const HOST_BYTE_FUEL: u64 = 1;

pub fn new(limits: &Limits, instances: u32) -> wasmtime::Result<Engine> {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_core_instances(instances)
        .total_memories(instances)
        .total_tables(instances)
        .total_stacks(instances)
        .max_core_instance_size(8 * MIB)
        .max_memory_size(limits.memory_bytes())
        .table_elements(TABLE_ELEMENTS)
        // Small instances are wiped in place. Asking the system to do it stalls the other cores.
        .linear_memory_keep_resident(2 * MIB)
        .table_keep_resident(MIB);

    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(FEATURES, true)
        .cranelift_nan_canonicalization(true)
        .consume_fuel(true)
        .operator_cost(prices())
        .max_wasm_stack(STACK_BYTES)
        .async_stack_size(STACK_BYTES + MIB)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .native_unwind_info(false)
        // With guard pages, every growth and reset changes the page tables, and threads stop
        // scaling. Explicit bounds checks need no system call.
        .signals_based_traps(false)
        .memory_guard_size(0)
        .memory_reservation(limits.memory_bytes() as u64)
        .memory_may_move(false)
        // A copy-on-write image holds a file open for each bot, and costs page faults in each game.
        .memory_init_cow(false)
        .allocation_strategy(pool);
    Engine::new(&config)
}

/// Most instructions cost 1. These take longer, and would let a bot buy time cheaply.
fn prices() -> OperatorCost {
    let mut cost = OperatorCost::new();
    cost.Call = 4;
    cost.CallIndirect = 8;
    [cost.I32DivS, cost.I32DivU, cost.I32RemS, cost.I32RemU] = [4; 4];
    [cost.I64DivS, cost.I64DivU, cost.I64RemS, cost.I64RemU] = [4; 4];
    [cost.F32Div, cost.F64Div, cost.F32x4Div, cost.F64x2Div] = [6; 4];
    [cost.F32Sqrt, cost.F64Sqrt, cost.F32x4Sqrt, cost.F64x2Sqrt] = [8; 4];
    [cost.MemoryFill, cost.MemoryCopy, cost.MemoryInit] = [10; 3];
    [cost.TableFill, cost.TableCopy, cost.TableInit, cost.RefFunc] = [20; 4];
    [cost.DataDrop, cost.ElemDrop] = [20; 2];
    [cost.MemoryGrow, cost.TableGrow] = [100; 2];
    cost.variable.memory_grow_per_page = 255;
    cost.variable.table_copy_per_element = 4;
    cost.variable.table_init_per_element = 4;
    cost
}

#[test]
fn the_engine_version_names_the_pinned_wasmtime() {
    let version = ENGINE.split([' ', ',']).nth(1).unwrap();
    let manifest = include_str!("../../../Cargo.toml");
    assert!(manifest.contains(&format!("wasmtime = {{ version = \"={version}\"")));
}
