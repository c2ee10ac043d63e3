// Leaps down the rows of a dispatch. This continues `sweep.wgsl`. The names are those of
// docs/internals/leaps.md, whose section "On a GPU" proves this arithmetic and counts its
// roundings.
//
// A team of TEAM threads, a warp on most GPUs, has one plan. Each of them works it out from the
// same numbers, so they need no barrier, and part only to walk. The host defines TEAM and
// LEAST_ORDER, and sends only rows in the range of `leaps.rs`.

// The relative error of one operation, whichever way it rounds.
const ROUNDING = 1.0 / 8388608.0;

// The best largest denominator, over (a^2 / p)^(1/3), (a / span)^(1/2) and a^(1/2).
const ORDER_BY_CURVE = 0.9;
const ORDER_BY_SPAN = 0.8;
const ORDER_BY_GUARD = 0.2;
// `t * inverse` modulo b is exact up to here.
const MOST_ORDER = 1024u;

const MOST_LAPS = 127u;
// Where the margins turn, each lap is looked at.
const MOST_MIXED_LAPS = 12u;
// No leap is shorter, and so many rows are walked where none fits.
const FEWEST_ROWS = LEAST_ORDER / 2u;

// A step modulo 2^32, and rounded.
struct Step {
    low: u32,
    real: f32,
}

struct Team {
    middle: Step,
    stride: u32,
    // How many of its lanes lie before the middle one, and after it. There are no fewer after.
    before: u32,
    after: u32,
}

// A / b in lowest terms, with -1 / A modulo b, and b p - A a for the middle step.
struct Fraction {
    numerator: u32,
    denominator: u32,
    inverse: u32,
    excess: i32,
}

// After j rows, E = (slope - bend j) j.
struct Drift {
    fraction: Fraction,
    // b / a.
    scale: f32,
    // For the middle step, with its gain from lane to lane, and for the first and last steps.
    slope: f32,
    gain: f32,
    ends: vec2f,
    bend: f32,
}

struct Leap {
    drift: Drift,
    // 0 if it does not fit.
    laps: u32,
    guard: f32,
    // The middle of the drift's range, for the first step and for the last.
    middles: vec2f,
}

struct Landings {
    positions: vec4u,
    // A bit for each lane that is in doubt, and has not moved.
    doubts: u32,
}

fn step_of(steps_at: u32, lane: u32) -> Step {
    let low = blocks[steps_at + dispatch.step_words - 1u];
    let high = select(0u, blocks[steps_at], dispatch.step_words == 2u);
    let more = lane * blocks[steps_at + dispatch.step_words];
    return Step(low + more, f32(high) * 4294967296.0 + f32(low) + f32(more));
}

// The quotient and the residue. The quotient is at most 2^17, so rounding moves it by under 1/4.
fn divide(p: Step, row: u32) -> vec2u {
    let quotient = u32(max(p.real / f32(row) - 0.5, 0.0));
    let residue = p.low - quotient * row;
    return select(vec2u(quotient, residue), vec2u(quotient + 1u, residue - row), residue >= row);
}

fn drift_of(team: Team, row: u32, near: Fraction) -> Drift {
    let b = near.denominator;
    let per_row = 0.5 / (f32(row) + 0.5);
    let numerator = 2 * near.excess - i32(b + near.numerator);
    let gain = 2u * b * team.stride;
    let ends = vec2i(numerator - i32(gain * team.before), numerator + i32(gain * team.after));
    let bend = f32(b) * (2.0 * team.middle.real - 1.0) * per_row * per_row;
    return Drift(near, f32(b) / f32(row), f32(numerator) * per_row, f32(gain) * per_row, vec2f(ends) * per_row, bend);
}

fn falls(drift: Drift) -> bool {
    return drift.ends.y <= 0.0;
}

fn rises(drift: Drift, rows: u32) -> bool {
    return drift.ends.x >= 2.01 * drift.bend * f32(rows);
}

// About how many laps fit and are worth taking. Only the bounds on it matter to the proof.
fn most_laps(drift: Drift, rows_left: u32) -> u32 {
    // Otherwise the slope's numerator may have wrapped.
    if abs(drift.fraction.excess) >= 0x20000000 {
        return 0u;
    }
    let b = drift.fraction.denominator;
    let room = max(0.97 - drift.scale * (f32(b) / 4.0 + 2.0 * f32(dispatch.reach) + 160.0), 0.01);
    let limit = vec2f(4.0 * drift.bend * room);
    let square = drift.ends * drift.ends;
    let lift = select(-limit, limit, drift.ends <= vec2f());
    let root = sqrt(select(square + lift, limit, square + lift <= vec2f()));
    let turning = (drift.ends + root) / (2.0 * drift.bend);
    let lasts = select(2.0 * room / (abs(drift.ends) + root), turning, square + lift <= vec2f());
    let rows = min(min(lasts.x, lasts.y), f32(MOST_LAPS * b));
    let laps = min(min(u32(rows), rows_left) / b, MOST_LAPS);
    if laps <= MOST_MIXED_LAPS || falls(drift) || rises(drift, laps * b) {
        return laps;
    }
    let to_the_turn = clamp(drift.ends.x / (2.02 * drift.bend * f32(b)), 0.0, f32(laps));
    return clamp(u32(to_the_turn), MOST_MIXED_LAPS, laps);
}

fn fit(team: Team, drift: Drift, laps: u32) -> Leap {
    let b = f32(drift.fraction.denominator);
    let m = f32(laps);
    let rows = m * b;
    let rows_over_a = m * drift.scale;
    let half_span = f32(team.after * team.stride);
    let noise = (b + 5.0 * m + 22.0) / 8.0;
    let curve = ((team.middle.real + half_span) * rows_over_a / 3.0 + half_span / 2.0) * rows_over_a * rows;
    let size = 1.1 + (abs(drift.slope) + drift.gain * f32(team.after) + drift.bend * rows) * rows;
    let guard = 1.001 * (drift.scale * (noise + curve + f32(dispatch.reach)) + 32.0 * ROUNDING * size);

    let peaks = clamp(drift.ends / (2.0 * drift.bend), vec2f(), vec2f(rows));
    let highs = (drift.ends - drift.bend * peaks) * peaks;
    let lows = min((drift.ends - drift.bend * rows) * rows, vec2f());
    let range = max(highs.x - lows.x, highs.y - lows.y);
    let fits = rows >= f32(FEWEST_ROWS) && size <= 32.0 && guard <= 0.06 && range + 2.0 * guard < 0.99;
    return Leap(drift, select(0u, laps, fits), guard, (highs + lows) / 2.0);
}

// The longer leap of the two neighbours of p / a among the fractions of this order.
fn plan(team: Team, row: u32, order: u32) -> Leap {
    let parts = divide(team.middle, row);
    // Each is A, b and |b p - A a|. The last only falls, as in Euclid's algorithm.
    var below = vec3u(parts.x, 1u, parts.y);
    var above = vec3u(parts.x + 1u, 1u, row - parts.y);
    while below.y + above.y <= order {
        let moves_below = below.z >= above.z;
        var moved = select(above, below, moves_below);
        let toward = select(below, above, moves_below);
        var turns = min((moved.z - u32(!moves_below)) / max(toward.z, 1u), order);
        if toward.z == 0u || moved.y + turns * toward.y > order {
            turns = (order - moved.y) / toward.y;
        }
        moved = vec3u(moved.xy + turns * toward.xy, moved.z - turns * toward.z);
        below = select(below, moved, moves_below);
        above = select(moved, above, moves_below);
    }
    // Neighbours have A_above b_below - A_below b_above = 1.
    var drift = drift_of(team, row, Fraction(below.x, below.y, above.y, i32(below.z)));
    let other = drift_of(team, row, Fraction(above.x, above.y, above.y * below.y - below.y, -i32(above.z)));
    var laps = most_laps(drift, dispatch.last_row - row);
    let other_laps = most_laps(other, dispatch.last_row - row);
    if other_laps * above.y > laps * below.y {
        drift = other;
        laps = other_laps;
    }
    drift.fraction.inverse %= drift.fraction.denominator;
    let whole = fit(team, drift, laps);
    if whole.laps > 0u {
        return whole;
    }
    return fit(team, drift, laps * 3u / 4u);
}

fn order_of(team: Team, row: u32) -> u32 {
    let a = f32(row);
    let span = f32(max((team.before + team.after) * team.stride, 1u));
    let by_curve = ORDER_BY_CURVE * pow(a * (a / team.middle.real), 1.0 / 3.0);
    let order = min(by_curve, min(ORDER_BY_SPAN * sqrt(a / span), ORDER_BY_GUARD * sqrt(a)));
    return min(u32(order), min(MOST_ORDER, (dispatch.last_row - row + 1u) / 2u));
}

// What a leap adds to every position under the middle step, apart from m t and the count. It is
// m (b p - A a - (A + 1)(b + 1) / 2) - A b m (m - 1) / 2, halved before it can wrap.
fn shift_of(near: Fraction, m: u32) -> u32 {
    let u = near.numerator + 1u;
    let v = near.denominator + 1u;
    let halved = select(u * (v / 2u), (u / 2u) * v, u % 2u == 0u);
    return m * (u32(near.excess) - halved) - near.numerator * near.denominator * (m * (m - 1u) / 2u);
}

// Takes four lanes, from the team's lane `first` on, through a leap that fits.
fn land(team: Team, leap: Leap, row: u32, first: u32, x: vec4u) -> Landings {
    let drift = leap.drift;
    let b = drift.fraction.denominator;
    let rows = leap.laps * b;
    let lanes = first + vec4u(0u, 1u, 2u, 3u);
    let offsets = lanes - team.before;
    let middle_gain = (leap.middles.y - leap.middles.x) / f32(max(team.before + team.after, 1u));
    let t = vec4u(vec4f(x) * drift.scale + (vec4f(lanes) * middle_gain + (leap.middles.x + 0.5)));
    let start = vec4f(vec4i(x * b - t * row)) * (1.0 / f32(row));
    let slope = vec4f(vec4i(offsets)) * drift.gain + drift.slope;
    // The first critical row is t * inverse modulo b. As t b < 2^21, the quotient is exact.
    let ratio = ((drift.fraction.inverse << 21u) + b - 1u) / b;
    var j = vec4f(t * drift.fraction.inverse - ((t * ratio) >> vec4u(21u)) * b);

    var count = vec4u();
    var nearest = vec4f(1.0);
    if falls(drift) || rises(drift, rows) {
        // The positive margins come first, from the first lap on or from the last lap back.
        let lap = select(-f32(b), f32(b), falls(drift));
        j += select(f32(rows), -f32(b), falls(drift));
        for (var choices = leap.laps + 1u; choices > 1u; choices -= choices / 2u) {
            let tried = j + lap * f32(choices / 2u);
            let margin = (slope - drift.bend * tried) * tried + start;
            nearest = min(nearest, abs(margin));
            j = select(j, tried, margin > vec4f());
            count = select(count, count + choices / 2u, margin > vec4f());
        }
    } else {
        for (var lap = 0u; lap < leap.laps; lap++) {
            let margin = (slope - drift.bend * j) * j + start;
            nearest = min(nearest, abs(margin));
            count += vec4u(margin > vec4f());
            j += f32(b);
        }
    }

    let end = row + rows;
    let z = x + leap.laps * t + count + offsets * (rows * team.stride) + (shift_of(drift.fraction, leap.laps) + end);
    let in_doubt = nearest <= vec4f(leap.guard);
    let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), in_doubt);
    return Landings(select(min(reduce4(z, end), z - 2u * end), x, in_doubt), bits.x | bits.y | bits.z | bits.w);
}

// Takes one lane from row `rows.x` to row `rows.y`, and records the goals within reach that it meets
// before the last. Each turn passes a row or a goal. No goal of these rows is before `first_goal`.
fn walk(p: Step, position: u32, rows: vec2u, first_goal: u32, lane: u32) -> u32 {
    var x = position;
    var row = rows.x;
    var goal = first_goal;
    var parts = divide(p, row);
    while row < rows.y {
        if min(x, row - x) <= dispatch.reach && goal < dispatch.end_goal && goals[goal].row <= row {
            let met = goals[goal];
            if met.row == row && x - met.position <= met.width {
                record(met, x - met.position, lane);
            }
            goal++;
        } else {
            row++;
            // The residue falls by the quotient from row to row, for as long as the quotient stays.
            if parts.y >= parts.x {
                parts.y -= parts.x;
            } else {
                parts = divide(p, row);
            }
            x = reduce(x + parts.y, row);
        }
    }
    return x;
}

@compute @workgroup_size(THREADS)
fn leaps(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = group.x * (2u + dispatch.step_words + dispatch.stride_words);
    let first_lane = blocks[block] + thread * LANES;
    let len = blocks[block + 1u];
    if thread * LANES >= len {
        return;
    }
    let live = min(len - thread * LANES, LANES);
    let in_team = thread % TEAM * LANES;
    let team_first = thread * LANES - in_team;
    let team_len = min(len - team_first, TEAM * LANES);
    let before = (team_len - 1u) / 2u;
    let stride = blocks[block + 2u + dispatch.step_words];
    let team = Team(step_of(block + 2u, team_first + before), stride, before, team_len / 2u);

    let home = (group.x * THREADS + thread) * 4u;
    var a = positions[home];
    var b = positions[home + 1u];
    var c = positions[home + 2u];
    var d = positions[home + 3u];

    var row = dispatch.above;
    while row < dispatch.last_row {
        // Half the order nearly always fits where the whole does not.
        let order = order_of(team, row);
        var leap = Leap();
        for (var halvings = 0u; halvings < 2u && leap.laps == 0u; halvings++) {
            leap = plan(team, row, order >> halvings);
        }
        var end = min(row + FEWEST_ROWS, dispatch.last_row);
        var doubts = 0xffffu;
        if leap.laps > 0u {
            end = row + leap.laps * leap.drift.fraction.denominator;
            let to_a = land(team, leap, row, in_team, a);
            let to_b = land(team, leap, row, in_team + 4u, b);
            let to_c = land(team, leap, row, in_team + 8u, c);
            let to_d = land(team, leap, row, in_team + 12u, d);
            a = to_a.positions;
            b = to_b.positions;
            c = to_c.positions;
            d = to_d.positions;
            doubts = to_a.doubts | (to_b.doubts << 4u) | (to_c.doubts << 8u) | (to_d.doubts << 12u);
        }
        doubts &= (1u << live) - 1u;
        if doubts != 0u {
            let goal = first_goal_from(row);
            while doubts != 0u {
                let lane = firstTrailingBit(doubts);
                doubts &= doubts - 1u;
                let p = step_of(block + 2u, thread * LANES + lane);
                let x = vec4u(walk(p, pick(a, b, c, d, lane), vec2u(row, end), goal, first_lane + lane));
                a = select(a, x, vec4u(lane) == vec4u(0u, 1u, 2u, 3u));
                b = select(b, x, vec4u(lane) == vec4u(4u, 5u, 6u, 7u));
                c = select(c, x, vec4u(lane) == vec4u(8u, 9u, 10u, 11u));
                d = select(d, x, vec4u(lane) == vec4u(12u, 13u, 14u, 15u));
            }
        }
        row = end;
    }

    for (var goal = first_goal_from(row); goal < dispatch.end_goal; goal++) {
        let position = goals[goal].position;
        look(goals[goal], a - position, b - position, c - position, d - position, first_lane, live);
    }
    positions[home] = a;
    positions[home + 1u] = b;
    positions[home + 2u] = c;
    positions[home + 3u] = d;
}
