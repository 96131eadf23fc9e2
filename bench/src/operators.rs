//! Every numeric instruction, as a chain in which each waits for the one before.

/// Types or lane shapes, instructions of theirs, and what else a link of the chain needs: `_` stands
/// for the instruction, and `x` for a second operand.
const FAMILIES: [(&str, &str, &str); 34] = [
    ("i32 i64", "clz ctz popcnt extend8_s extend16_s", "_"),
    ("i32 i64", "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr", "x _"),
    ("i32", "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u", "x _"),
    ("i64", "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u", "x _ i64.extend_i32_u"),
    ("i32", "eqz", "_"),
    ("i32", "load load8_s load16_u", "i32.eqz _"),
    ("f32 f64 f32x4 f64x2", "abs neg sqrt ceil floor trunc nearest", "_"),
    ("f32 f64 f32x4 f64x2", "add sub mul div min max", "x _"),
    ("f32 f64", "copysign", "x _"),
    ("f32", "eq ne lt gt le ge", "x _ f32.reinterpret_i32"),
    ("f64", "eq ne lt gt le ge", "x _ f64.convert_i32_s"),
    ("f32", "convert_i32_s convert_i32_u", "i32.trunc_f32_u _"),
    ("f32", "convert_i64_s convert_i64_u", "i64.trunc_sat_f32_u _"),
    ("f64", "convert_i32_s convert_i32_u", "i32.trunc_sat_f64_s _"),
    ("f64", "convert_i64_s convert_i64_u", "i64.trunc_f64_s _"),
    ("f64", "promote_f32", "f32.demote_f64 _"),
    ("f32x4 f64x2", "pmin pmax eq ne lt gt le ge", "x _"),
    ("f32x4", "convert_i32x4_s convert_i32x4_u demote_f64x2_zero", "_"),
    ("f64x2", "convert_low_i32x4_s convert_low_i32x4_u promote_low_f32x4", "_"),
    (
        "i32x4",
        "trunc_sat_f32x4_s trunc_sat_f32x4_u trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero",
        "_",
    ),
    ("i8x16 i16x8 i32x4 i64x2", "abs neg", "_"),
    ("i8x16 i16x8 i32x4 i64x2", "add sub eq ne lt_s ge_s", "x _"),
    ("i8x16 i16x8 i32x4 i64x2", "shl shr_s shr_u", "local.get $zero _"),
    ("i8x16 i16x8 i32x4 i64x2", "all_true bitmask", "_ i8x16.splat"),
    ("i8x16 i16x8 i32x4", "lt_u ge_u min_s min_u max_s max_u", "x _"),
    ("i8x16 i16x8", "add_sat_s add_sat_u sub_sat_s sub_sat_u avgr_u", "x _"),
    ("i8x16", "popcnt", "_"),
    ("i8x16", "swizzle narrow_i16x8_s narrow_i16x8_u", "x _"),
    (
        "i16x8",
        "extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u extend_high_i8x16_s extend_low_i8x16_u",
        "_",
    ),
    ("i16x8", "mul q15mulr_sat_s narrow_i32x4_u extmul_high_i8x16_s extmul_low_i8x16_u", "x _"),
    ("i32x4", "extadd_pairwise_i16x8_s extadd_pairwise_i16x8_u extend_high_i16x8_s", "_"),
    ("i32x4", "mul dot_i16x8_s extmul_high_i16x8_s extmul_low_i16x8_u", "x _"),
    ("i64x2", "mul extmul_high_i32x4_s extmul_low_i32x4_u", "x _"),
    ("i32x4", "extract_lane", "_ 1 i32x4.splat"),
];

/// Each instruction's name, and an endless function `$chain` of it.
pub fn chains() -> impl Iterator<Item = (String, String)> {
    FAMILIES.into_iter().flat_map(|(shapes, names, link)| {
        shapes
            .split(' ')
            .flat_map(move |shape| names.split(' ').map(move |name| chain(shape, name, link)))
    })
}

fn chain(shape: &str, name: &str, link: &str) -> (String, String) {
    let instruction = format!("{shape}.{name}");
    let (kind, one) = match shape.split_once('x') {
        Some((lane, _)) => (
            "v128",
            format!(
                "({shape}.splat ({}.const 1))",
                lane.replace("i8", "i32").replace("i16", "i32")
            ),
        ),
        None => (shape, format!("({shape}.const 1)")),
    };
    // The operand comes from memory, so that the compiler cannot know it.
    let prepare = format!("({kind}.store (i32.const 64) {one}) (call $descend (local.get $zero))");
    let words = link.split(' ').map(|word| match word {
        "_" => instruction.as_str(),
        "x" => "local.get 1",
        word => word,
    });
    let links = format!("{} ", Vec::from_iter(words).join(" ")).repeat(100);
    let function = format!(
        "(func $chain (param $zero i32) (local {kind}) {prepare} (local.set 1 ({kind}.load (i32.const 64)))
           (loop (i32.const 128) ({kind}.load (i32.const 128)) {links} {kind}.store br 0))"
    );
    (instruction, function)
}
