//! Tight loops over values and bits, written to spare the processor its branches.

/// Moves the values that pass `keep` to the front, without a branch on the answer, and counts them.
#[inline(always)]
pub(crate) fn move_to_front<T: Copy>(values: &mut [T], mut keep: impl FnMut(T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..values.len() {
        let value = values[index];
        values[kept] = value;
        kept += usize::from(keep(value));
    }
    kept
}

/// `Iterator::any` without the early exit, which would keep it from using vectors.
#[inline(always)]
pub(crate) fn any<T>(values: &[T], test: impl Fn(&T) -> bool) -> bool {
    values.iter().fold(false, |any, value| any | test(value))
}

/// `Iterator::position`, for a test that hardly ever passes.
#[inline(always)]
pub(crate) fn first_match<T>(values: &[T], test: impl Fn(&T) -> bool) -> Option<usize> {
    any(values, &test).then(|| values.iter().position(test))?
}

/// Calls `visit` with the position of each bit that is set.
#[inline(always)]
pub(crate) fn for_each_bit(mut word: u64, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(word.trailing_zeros() as usize);
        word &= word - 1;
    }
}
