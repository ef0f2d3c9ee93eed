//! The shortcuts of the tracer against the plain definition of a sweep, in seeded worlds.

use super::*;
use crate::geometry::{Flat, unit};
use crate::random::Random;

const HULL: Hull = Hull::column(16.0, 0.0, 64.0);

fn point(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::new(random.spread(reach), random.spread(reach), random.spread(reach))
}

/// A floor at height 0 with boxes on it, of which a third have a corner cut off and a third an
/// upright edge. The floor has such an edge too.
fn cluttered(random: &mut Random, triangles: usize) -> World {
    let mut world = WorldBuilder::default();
    let body = world.add_body(Body::new(Source::Displacement { number: 0 }, Traits::empty()));
    let floor = Bounds::between(Vec3::new(-300.0, -300.0, -16.0), Vec3::new(300.0, 300.0, 0.0));
    let edge = Plane { normal: unit(point(random, 1.0).flat()), distance: 200.0 };
    world.add_convex(body, Contents::SOLID, &[&Plane::of_box(floor)[..], &[edge]].concat());
    for count in 0..30 {
        let centre = (point(random, 300.0) * Vec3::new(1.0, 1.0, 0.2)).round();
        let half = point(random, 40.0).abs().ceil();
        let mut planes = Plane::of_box(Bounds::between(centre - half, centre + half)).to_vec();
        let way = point(random, 1.0);
        let cut = [Some(way), Some(way.flat()), None][count % 3];
        planes.extend(cut.map(|way| Plane::through(centre, unit(way))));
        world.add_convex(body, Contents::SOLID, &planes);
    }
    (0..triangles).for_each(|_| add_triangle(&mut world, body, random));
    world.build()
}

fn add_triangle(world: &mut WorldBuilder, body: BodyId, random: &mut Random) {
    let centre = point(random, 300.0).with_z(0.0);
    world.add_triangle(body, Contents::SOLID, [(); 3].map(|()| centre + point(random, 60.0)));
}

/// The fraction and whether it starts in solid, by every plane of every convex solid in turn.
fn plain_sweep(world: &World, from: Vec3, to: Vec3) -> (f32, bool) {
    let [start, end] = [from, to].map(|feet| HULL.at(feet).centre());
    let half = HULL.at(Vec3::ZERO).size() / 2.0;
    let (mut fraction, mut start_solid) = (1.0_f32, false);
    for solid in world.solids() {
        let gaps = world.planes(solid).into_iter().map(|Plane { normal, distance }| {
            [start, end].map(|at| normal.dot(at) - (distance + normal.abs().dot(half)))
        });
        let (mut entry, mut exit) = (f32::NEG_INFINITY, f32::INFINITY);
        for [a, b] in gaps {
            match (a > 0.0, b > 0.0) {
                (true, true) => entry = f32::INFINITY,
                (true, false) => entry = entry.max((a - SKIN) / (a - b)),
                (false, true) => exit = exit.min((a + SKIN) / (a - b)),
                (false, false) => {}
            }
        }
        if entry == f32::NEG_INFINITY {
            start_solid = true;
            fraction = if exit == f32::INFINITY { 0.0 } else { fraction };
        } else if entry < exit {
            fraction = fraction.min(entry.max(0.0));
        }
    }
    (fraction, start_solid)
}

/// Short steps with now and then a long one, as a bot makes.
fn wander(random: &mut Random, from: Vec3) -> Vec3 {
    let reach = [4.0, 4.0, 4.0, 40.0, 400.0][random.below(5)];
    (from + point(random, reach))
        .clamp(Vec3::new(-350.0, -350.0, -20.0), Vec3::new(350.0, 350.0, 90.0))
}

#[test]
fn a_sweep_stops_where_the_planes_say() {
    let mut hits = 0;
    for mut random in (0..10).map(|seed| Random::new(&[seed])) {
        let world = cluttered(&mut random, 0);
        let (tracer, mut from) = (Tracer::new(&world), Vec3::Z);
        for _ in 0..500 {
            let to = wander(&mut random, from);
            let (sweep, plain) =
                (tracer.sweep(HULL, from, to, Filter::PLAYER), plain_sweep(&world, from, to));
            assert!(
                (sweep.fraction - plain.0).abs() < 1e-3,
                "{from} to {to}: {sweep:?}, {plain:?}"
            );
            assert_eq!(sweep.start_solid, plain.1, "{from} to {to}");
            hits += usize::from(sweep.landed());
            from = to;
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn no_sweep_depends_on_those_before_it() {
    let mut random = Random::new(&[1]);
    let world = cluttered(&mut random, 60);
    let (tracer, mut from) = (Tracer::new(&world), Vec3::Z);
    for _ in 0..3000 {
        let (to, hull) = (wander(&mut random, from), [HULL, Hull::RAY][random.below(2)]);
        let fresh = Tracer::new(&world).sweep(hull, from, to, Filter::PLAYER);
        assert_eq!(tracer.sweep(hull, from, to, Filter::PLAYER), fresh);
        from = to;
    }
}

#[test]
fn a_completed_sweep_that_ends_in_a_triangle_says_that_it_grazed_one() {
    let mut random = Random::new(&[2]);
    let world = cluttered(&mut random, 60);
    let (tracer, mut from, mut ended_inside) = (Tracer::new(&world), Vec3::Z, 0);
    for _ in 0..5000 {
        let to = wander(&mut random, from);
        let sweep = tracer.sweep(HULL, from, to, Filter::PLAYER);
        if !sweep.hit() && !tracer.fits(HULL, to, Filter::PLAYER) {
            assert!(sweep.grazed, "{from} to {to}");
            ended_inside += 1;
        }
        from = to;
    }
    assert!(ended_inside > 50);
}

#[test]
fn on_a_patch_the_sweeps_that_are_skipped_would_find_open_level_floor() {
    let mut checked = 0;
    for mut random in (0..10).map(|seed| Random::new(&[seed])) {
        let world = cluttered(&mut random, 10);
        let tracer = Tracer::new(&world);
        let sweep = |from, to| tracer.sweep(HULL, from, to, Filter::PLAYER);
        for _ in 0..400 {
            let feet = point(&mut random, 320.0).with_z(SKIN);
            let patch = tracer.patch(HULL, feet, SolidId(0), Filter::PLAYER);
            let spots = (0..30).map(|_| feet + point(&mut random, 30.0).flat());
            for spot in spots.filter(|&spot| patch.spans(feet, spot)) {
                assert!(sweep(feet, spot).is_clear() && sweep(spot, spot.raised(2.0)).is_clear());
                let down = sweep(spot.raised(2.0), spot.raised(-18.0));
                assert!(down.normal == Vec3::Z && (down.end.z - spot.z).abs() < 0.001, "{spot}");
                checked += 1;
            }
        }
    }
    assert!(checked > 3000);
}

#[test]
fn a_triangle_that_faces_up_never_stops_a_rising_box() {
    let mut random = Random::new(&[4]);
    let mut world = WorldBuilder::default();
    let body = world.add_body(Body::new(Source::Displacement { number: 0 }, Traits::empty()));
    (0..200).for_each(|_| add_triangle(&mut world, body, &mut random));
    let world = world.build();
    let (tracer, mut stopped) = (Tracer::new(&world), 0);
    for _ in 0..3000 {
        let from = point(&mut random, 300.0).with_z(random.spread(80.0) - 40.0);
        let to = from.raised(10.0 + random.spread(9.0));
        let [all, some] = [Traits::empty(), Traits::FACES_UP]
            .map(|traits| tracer.sweep(HULL, from, to, Filter::PLAYER.ignoring(traits)));
        assert_eq!((all.end, all.solid), (some.end, some.solid), "{from}");
        stopped += usize::from(all.hit());
    }
    assert!(stopped > 20, "{stopped}");
}

#[test]
fn nothing_is_within_reach_where_a_hull_is_said_to_be_clear() {
    let mut random = Random::new(&[5]);
    let world = cluttered(&mut random, 10);
    let (tracer, mut checked) = (Tracer::new(&world), 0);
    for _ in 0..2000 {
        let at = point(&mut random, 400.0);
        let clear = tracer.clear_of(HULL, at, 4.0, Contents::SOLID);
        for corner in [clear.min, clear.max].into_iter().filter(|_| clear.contains(at)) {
            assert_eq!(world.solids_in(HULL.at(corner).grown(Vec3::splat(3.99))), [], "{at}");
            checked += 1;
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn a_removed_body_is_gone_until_it_is_restored() {
    let world = cluttered(&mut Random::new(&[3]), 0);
    let (tracer, buried) = (Tracer::new(&world), Vec3::NEG_Z);
    assert!(!tracer.fits(HULL, buried, Filter::PLAYER));
    tracer.remove(world.solid(SolidId(0)).body);
    assert!(tracer.fits(HULL, buried, Filter::PLAYER));
    tracer.restore();
    assert!(!tracer.fits(HULL, buried, Filter::PLAYER));
}

#[test]
fn asking_only_whether_a_sweep_is_clear_gives_the_same_answer() {
    for mut random in (0..10).map(|seed| Random::new(&[seed])) {
        let world = cluttered(&mut random, 20);
        let (tracer, mut from) = (Tracer::new(&world), Vec3::Z);
        for hull in [HULL, Hull::RAY].repeat(250) {
            let to = wander(&mut random, from);
            let is_clear = tracer.sweep(hull, from, to, Filter::PLAYER).is_clear();
            assert_eq!(tracer.is_clear(hull, from, to, Filter::PLAYER), is_clear, "{from} to {to}");
            from = to;
        }
    }
}

#[test]
fn among_only_walls_a_step_meets_no_floor_and_no_ceiling() {
    const LIFT: f32 = 18.0;
    let mut walls_met = 0;
    for mut random in (0..10).map(|seed| Random::new(&[seed])) {
        let world = cluttered(&mut random, 5);
        let tracer = Tracer::new(&world);
        let sweep = |from, to| tracer.sweep(HULL, from, to, Filter::PLAYER);
        for _ in 0..2000 {
            let feet = point(&mut random, 300.0).with_z(SKIN);
            let is_free = tracer.fits(HULL, feet, Filter::PLAYER);
            if is_free && tracer.has_only_walls(HULL, feet, 20.0, LIFT, Filter::PLAYER) {
                let up = sweep(feet, feet.raised(LIFT));
                let along = sweep(up.end, up.end + point(&mut random, 20.0).flat());
                let down = sweep(along.end, along.end.raised(-LIFT));
                assert!(up.is_clear() && along.normal.z == 0.0 && !down.hit(), "{feet}");
                walls_met += usize::from(along.hit());
            }
        }
    }
    assert!(walls_met > 100, "{walls_met}");
}
