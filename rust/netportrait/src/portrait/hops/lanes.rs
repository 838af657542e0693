//! One bit for each source of a batch, and a counter that adds such bits up lane by lane.

use fearless_simd::{prelude::*, u32x16, u64x8};

/// The sources of one batch. Their bits fill a cache line, so a miss serves as many as it can.
pub const LANES: usize = 512;

/// [`Lanes`] in registers.
pub type Bits<S> = u64x8<S>;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes([u64; LANES / 64]);

impl Lanes {
    /// The lanes for which `is_set` holds, among the first `count`.
    #[inline(always)]
    pub fn from_fn(count: usize, is_set: impl Fn(usize) -> bool) -> Self {
        let mut lanes = Self::default();
        (0..count).for_each(|lane| lanes.set_if(lane, is_set(lane)));
        lanes
    }

    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        let mut lanes = Self::default();
        lanes.set_if(lane, true);
        lanes
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// Lanes run across the 32-bit fields first, so that one shift unpacks consecutive ones.
    #[inline(always)]
    fn set_if(&mut self, lane: usize, value: bool) {
        let fields: &mut [u32; FIELDS] = bytemuck::cast_mut(&mut self.0);
        fields[lane % FIELDS] |= u32::from(value) << (lane / FIELDS);
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Bits<S> {
        Bits::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: Bits<S>) {
        bits.store_array(&mut self.0);
    }
}

#[inline(always)]
pub fn is_empty<S: Simd>(bits: Bits<S>) -> bool {
    let (low, high) = bits.split();
    (low | high).simd_eq(0).all_true()
}

const FIELDS: usize = LANES / 32;

/// How many inputs one round of carry-save adders takes.
pub const ROUND: usize = 16;

/// Counts stay below 2^27, and a round reaches four planes past its own.
const PLANES: usize = 32;

/// A count for each lane, kept bit-sliced: plane `p` holds bit `p` of every count. Inputs wait until
/// a round is full, which then costs five logic operations each (Harley and Seal), however many of
/// their bits are set.
pub struct Counter {
    planes: [Lanes; PLANES],
    waiting: [[Lanes; ROUND]; PLANES],
    num_waiting: [usize; PLANES],
    /// What a lane that was set in every input would count.
    total: u32,
    counts: [u32; LANES],
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            planes: Default::default(),
            waiting: Default::default(),
            num_waiting: [0; PLANES],
            total: 0,
            counts: [0; LANES],
        }
    }
}

impl Counter {
    /// Adds `weight` to each lane that is set in `bits`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, bits: Bits<S>, mut weight: u32) {
        self.total += weight;
        while weight != 0 {
            self.enqueue(simd, bits, weight.trailing_zeros() as usize);
            weight &= weight - 1;
        }
    }

    /// Adds 1 for each set bit of `inputs`, straight from where they lie.
    #[inline(always)]
    pub fn add_round<S: Simd>(&mut self, simd: S, inputs: &[Lanes; ROUND]) {
        self.total += ROUND as u32;
        let carry = add_sixteen(simd, &mut self.planes, inputs);
        self.enqueue(simd, carry, 4);
    }

    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, simd: S, mut bits: Bits<S>, mut plane: usize) {
        loop {
            let slot = self.num_waiting[plane] % ROUND;
            self.waiting[plane][slot].store(bits);
            self.num_waiting[plane] = (slot + 1) % ROUND;
            if slot + 1 < ROUND {
                return;
            }
            bits = add_sixteen(simd, &mut self.planes[plane..], &self.waiting[plane]);
            plane += 4;
        }
    }

    /// The counts that were last [taken](Self::take).
    pub fn taken(&self) -> &[u32] {
        &self.counts
    }

    /// Works out the counts of at least the first `lanes` lanes, and starts again from zero.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, lanes: usize) {
        let zero = Bits::splat(simd, 0);
        let used = (u32::BITS - self.total.leading_zeros()) as usize;
        for plane in 0..used {
            let count = self.num_waiting[plane];
            let mut sum = self.planes[plane].load(simd);
            for pair in (0..count).step_by(2) {
                let first = self.waiting[plane][pair].load(simd);
                let second =
                    if pair + 1 < count { self.waiting[plane][pair + 1].load(simd) } else { zero };
                let carry = carry_save(&mut sum, first, second);
                self.enqueue(simd, carry, plane + 1);
            }
            self.planes[plane].store(sum);
        }

        let mut planes = &self.planes[..used];
        while let [lower @ .., top] = planes
            && is_empty(top.load(simd))
        {
            planes = lower;
        }
        let (chunks, _) = self.counts.as_chunks_mut::<FIELDS>();
        for (shift, chunk) in (0u32..).zip(&mut chunks[..lanes.div_ceil(FIELDS)]) {
            let mut counts = u32x16::splat(simd, 0);
            for plane in planes.iter().rev() {
                let fields: u32x16<S> = plane.load(simd).bitcast();
                counts = counts + counts + ((fields >> shift) & 1);
            }
            counts.store_array(chunk);
        }

        self.planes[..used].fill(Lanes::default());
        self.num_waiting = [0; PLANES];
        self.total = 0;
    }
}

/// Adds two bits a lane to `sum` and returns the carry.
#[inline(always)]
fn carry_save<S: Simd>(sum: &mut Bits<S>, a: Bits<S>, b: Bits<S>) -> Bits<S> {
    let odd = a ^ b;
    let carry = (a & b) | (*sum & odd);
    *sum ^= odd;
    carry
}

/// Adds `inputs` into the first four `planes` and returns the carry out of them.
#[inline(always)]
fn add_sixteen<S: Simd>(simd: S, planes: &mut [Lanes], inputs: &[Lanes; ROUND]) -> Bits<S> {
    let (mut ones, mut twos) = (planes[0].load(simd), planes[1].load(simd));
    let mut fours = [ones; 4];
    for (carry, quad) in fours.iter_mut().zip(inputs.as_chunks::<4>().0) {
        let first = carry_save(&mut ones, quad[0].load(simd), quad[1].load(simd));
        let second = carry_save(&mut ones, quad[2].load(simd), quad[3].load(simd));
        *carry = carry_save(&mut twos, first, second);
    }
    planes[0].store(ones);
    planes[1].store(twos);

    let (mut four, mut eight) = (planes[2].load(simd), planes[3].load(simd));
    let first = carry_save(&mut four, fours[0], fours[1]);
    let second = carry_save(&mut four, fours[2], fours[3]);
    let carry = carry_save(&mut eight, first, second);
    planes[2].store(four);
    planes[3].store(eight);
    carry
}
