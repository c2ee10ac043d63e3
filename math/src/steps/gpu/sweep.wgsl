// The recurrence x = (x + p) mod row for a block of evenly spaced steps in each workgroup.
//
// The threads first work out the residues of a chunk of rows, one row each, and share them. Then
// each takes its 16 lanes, in registers, down that chunk with additions and minimums alone.
// Rows are at most 2^31, so the sum of two residues never overflows. The host defines THREADS.

const LANES = 16u;

struct Dispatch {
    // Rows up to this one are done. One is visited again if it has targets left over.
    above: u32,
    first_row: u32,
    last_row: u32,
    first_goal: u32,
    end_goal: u32,
    step_words: u32,
    stride_words: u32,
    first_only: u32,
    // For leaps: the goals before the last row are this near an end of their rows.
    reach: u32,
}

// A `Target` of the host (the word is reserved here).
struct Goal {
    row: u32,
    position: u32,
    width: u32,
    stride: u32,
    first_case: u32,
}

struct Hits {
    // Passes the length of `list` if a hit was lost.
    count: atomic<u32>,
    // Each is a case and a lane.
    list: array<vec2u>,
}

struct Row {
    // Modulo the row: the block's first step, and the strides between lanes and between threads.
    first: u32,
    stride: u32,
    thread_stride: u32,
    // `thread_stride / row` and `first / row` as 16-bit fractions.
    fractions: u32,
    first_goal: u32,
    end_goal: u32,
    // Those of the first goal, so that a row with one seat needs nothing from main memory.
    position: u32,
    width: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
// For each block: its first lane, its length, its first step and its stride, high words first.
@group(0) @binding(1) var<storage, read> blocks: array<u32>;
@group(0) @binding(2) var<storage, read> goals: array<Goal>;
// A bit for each case.
@group(0) @binding(3) var<storage, read> open_cases: array<u32>;
@group(0) @binding(4) var<storage, read_write> positions: array<vec4u>;
// For each case, the complement of the least lane that has hit it; 0 if none has.
@group(0) @binding(5) var<storage, read_write> least: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> hits: Hits;

var<workgroup> chunk: array<Row, THREADS>;

// For sum < 2 row. Below row, the difference wraps round and is the larger.
fn reduce(sum: u32, row: u32) -> u32 {
    return min(sum, sum - row);
}

fn reduce4(sum: vec4u, row: u32) -> vec4u {
    return min(sum, sum - row);
}

fn quadruple(residue: u32, row: u32) -> u32 {
    return reduce(2u * reduce(2u * residue, row), row);
}

// The number at `blocks[at..at + words]`, modulo row. There is no 64-bit product, so the words
// after the first come in a bit at a time.
fn remainder(at: u32, words: u32, row: u32) -> u32 {
    var residue = blocks[at] % row;
    for (var index = 1u; index < words; index++) {
        let word = blocks[at + index];
        for (var bit = 32u; bit > 0u; bit--) {
            residue = reduce(2u * residue + ((word >> (bit - 1u)) & 1u), row);
        }
    }
    return residue;
}

// 2^16 residue / row, less between 0 and 3. Rounding moves the quotient by under 1/16.
fn fraction(residue: u32, row: u32) -> u32 {
    return u32(max(f32(residue) / f32(row) * 65536.0 - 1.0, 0.0));
}

fn first_goal_from(row: u32) -> u32 {
    var low = dispatch.first_goal;
    var high = dispatch.end_goal;
    while low < high {
        let middle = (low + high) / 2u;
        if goals[middle].row < row {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

fn prepare(steps_at: u32, row: u32) -> Row {
    var shares = Row();
    if row > dispatch.above {
        shares.first = remainder(steps_at, dispatch.step_words, row);
        shares.stride = remainder(steps_at + dispatch.step_words, dispatch.stride_words, row);
        shares.thread_stride = quadruple(quadruple(shares.stride, row), row);
        shares.fractions = (fraction(shares.thread_stride, row) << 16u) | fraction(shares.first, row);
    }
    shares.first_goal = first_goal_from(row);
    shares.end_goal = first_goal_from(row + 1u);
    if shares.first_goal < shares.end_goal {
        shares.position = goals[shares.first_goal].position;
        shares.width = goals[shares.first_goal].width;
    }
    return shares;
}

// (first + thread * thread_stride) mod row. The fractions put the quotient short by at most
// 3 THREADS / 2^16 < 1, so what is left is below 2 row, and wrapping on the way does no harm.
fn thread_residue(shares: Row, thread: u32, row: u32) -> u32 {
    let quotient = (thread * (shares.fractions >> 16u) + (shares.fractions & 0xffffu)) >> 16u;
    return reduce(shares.first + thread * shares.thread_stride - quotient * row, row);
}

// Lane `lane` is `offset` past the goal's first position, and within its width.
fn record(goal: Goal, offset: u32, lane: u32) {
    var index = offset;
    if goal.stride > 1u {
        index = offset / goal.stride;
    }
    let found = goal.first_case + index;
    if index * goal.stride != offset || ((open_cases[found / 32u] >> (found % 32u)) & 1u) == 0u {
        return;
    }
    if dispatch.first_only != 0u && atomicMax(&least[found], ~lane) > ~lane {
        return;
    }
    let capacity = arrayLength(&hits.list);
    // Counting stops soon after the overflow, so the count cannot wrap round and hide it.
    if atomicLoad(&hits.count) <= capacity {
        let slot = atomicAdd(&hits.count, 1u);
        if slot < capacity {
            hits.list[slot] = vec2u(found, lane);
        }
    }
}

// An array indexed by the lane would be moved out of the registers.
fn pick(a: vec4u, b: vec4u, c: vec4u, d: vec4u, lane: u32) -> u32 {
    let four = select(select(a, b, (lane & 4u) != 0u), select(c, d, (lane & 4u) != 0u), lane >= 8u);
    let two = select(four.xy, four.zw, (lane & 2u) != 0u);
    return select(two.x, two.y, (lane & 1u) != 0u);
}

// Records those of a thread's first `live` lanes that meet a goal. They are given as offsets.
fn look(goal: Goal, a: vec4u, b: vec4u, c: vec4u, d: vec4u, first_lane: u32, live: u32) {
    let bits = vec4u(1u, 2u, 4u, 8u);
    let width = vec4u(goal.width);
    let within = select(vec4u(), bits, a <= width) | select(vec4u(), bits * 16u, b <= width)
        | select(vec4u(), bits * 256u, c <= width) | select(vec4u(), bits * 4096u, d <= width);
    var left = (within.x | within.y | within.z | within.w) & ((1u << live) - 1u);
    while left != 0u {
        let lane = firstTrailingBit(left);
        left &= left - 1u;
        record(goal, pick(a, b, c, d, lane), first_lane + lane);
    }
}

@compute @workgroup_size(THREADS)
fn sweep(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = group.x * (2u + dispatch.step_words + dispatch.stride_words);
    let first_lane = blocks[block] + thread * LANES;
    let len = blocks[block + 1u];
    let live = min(len - min(len, thread * LANES), LANES);

    let home = (group.x * THREADS + thread) * 4u;
    var a = positions[home];
    var b = positions[home + 1u];
    var c = positions[home + 2u];
    var d = positions[home + 3u];

    for (var start = dispatch.first_row; start <= dispatch.last_row; start += THREADS) {
        let rows = min(dispatch.last_row - start + 1u, THREADS);
        if thread < rows {
            chunk[thread] = prepare(block + 2u, start + thread);
        }
        workgroupBarrier();

        let own_rows = select(0u, rows, live > 0u);
        for (var index = 0u; index < own_rows; index++) {
            let row = start + index;
            let shares = chunk[index];
            let first = thread_residue(shares, thread, row);
            if shares.stride == 1u && first + LANES <= row {
                // The residues do not wrap within this thread, which is so for all but one or two.
                a = reduce4(a + first + vec4u(0u, 1u, 2u, 3u), row);
                b = reduce4(b + first + vec4u(4u, 5u, 6u, 7u), row);
                c = reduce4(c + first + vec4u(8u, 9u, 10u, 11u), row);
                d = reduce4(d + first + vec4u(12u, 13u, 14u, 15u), row);
            } else {
                let twice = reduce(2u * shares.stride, row);
                let leap = reduce(2u * twice, row);
                let second = reduce(first + shares.stride, row);
                var residues = vec4u(first, second, reduce(first + twice, row), reduce(second + twice, row));
                a = reduce4(a + residues, row);
                residues = reduce4(residues + leap, row);
                b = reduce4(b + residues, row);
                residues = reduce4(residues + leap, row);
                c = reduce4(c + residues, row);
                residues = reduce4(residues + leap, row);
                d = reduce4(d + residues, row);
            }

            var position = shares.position;
            var width = shares.width;
            for (var goal = shares.first_goal; goal < shares.end_goal; goal++) {
                if goal > shares.first_goal {
                    position = goals[goal].position;
                    width = goals[goal].width;
                }
                let nearest = min(min(a - position, b - position), min(c - position, d - position));
                if min(min(nearest.x, nearest.y), min(nearest.z, nearest.w)) <= width {
                    look(goals[goal], a - position, b - position, c - position, d - position, first_lane, live);
                }
            }
        }
        workgroupBarrier();
    }

    positions[home] = a;
    positions[home + 1u] = b;
    positions[home + 2u] = c;
    positions[home + 3u] = d;
}
