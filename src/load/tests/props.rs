//! Static props and prop entities, and the shapes of their models.

use parry3d::math::{Pose, Vector};
use parry3d::query::ShapeCastOptions;
use parry3d::query::details::cast_shapes_support_map_support_map as cast;
use parry3d::shape::{Cuboid, SupportMap};

use super::forge::{Dice, Model, Prop};
use super::*;
use crate::formats::phy::{self, Piece};
use crate::geometry::Bounds;
use crate::world::{Contents, Convex, Placement, Plane, Source, Traits, WorldBuilder};

/// Two posts and a beam, with an opening 64 wide and 80 high.
const ARCH: [Block; 3] = [
    [[-8.0, -48.0, 0.0], [8.0, -32.0, 80.0]],
    [[-8.0, 32.0, 0.0], [8.0, 48.0, 80.0]],
    [[-8.0, -48.0, 80.0], [8.0, 48.0, 96.0]],
];

fn with_arch(change: impl FnOnce(&mut Prop)) -> Bsp {
    let mut prop = Prop::at(r"Models\Arch.mdl", [0.0; 3]);
    change(&mut prop);
    Bsp::new(&[FLOOR]).prop(prop).pack_model("models/ARCH", &Model::new(&ARCH))
}

fn is_open(map: &Map) -> bool {
    let (from, to) = (Vec3::new(-99.0, 0.0, 1.0), Vec3::new(99.0, 0.0, 1.0));
    Tracer::new(&map.level.world)
        .sweep(Hull::column(16.0, 0.0, 70.0), from, to, Filter::PLAYER)
        .is_clear()
}

#[test]
fn a_concave_prop_keeps_its_opening_unless_it_is_solid_by_its_box() {
    let map = load(&with_arch(|_| {}));
    assert!(is_open(&map));
    assert_eq!(body_at(&map, [0.0, 0.0, 90.0]).unwrap().source.to_string(), "models/arch.mdl");
    assert!(!is_open(&load(&with_arch(|prop| prop.solid = 2))));
    assert_eq!(height(&load(&with_arch(|prop| prop.solid = 0)), 0.0, 0.0), -64.0);
}

#[test]
fn every_version_of_a_static_prop_is_placed_and_only_the_last_is_scaled() {
    for layout in [(4, 56), (5, 60), (6, 64), (7, 68), (7, 72), (9, 72), (10, 76), (11, 80)] {
        let mut bsp = with_arch(|prop| {
            (prop.origin, prop.angles, prop.scale) = ([100.0, 0.0, 4.0], [0.0, 90.0, 0.0], 2.0);
        });
        bsp.props.insert(0, Prop::at("models/arch.mdl", [-300.0, 0.0, 0.0]));
        (bsp.prop_layout, bsp.is_compressed) = (layout, layout.0 == 10);
        let top = if layout.0 == 11 { 196.0 } else { 100.0 };
        assert_eq!(height(&load(&bsp), 140.0, 0.0), top, "{layout:?}");
    }
}

#[test]
fn angles_roll_then_pitch_nose_down_then_yaw() {
    let turned =
        |angles: [f32; 3], way| Placement::new(Vec3::ZERO, angles.into(), 1.0).direction(way);
    assert_eq!(turned([90.0, 0.0, 0.0], Vec3::X), Vec3::NEG_Z);
    assert_eq!(turned([0.0, 0.0, 90.0], Vec3::Y), Vec3::Z);
    assert_eq!(turned([90.0, 90.0, 90.0], Vec3::Y), Vec3::Y);
}

#[test]
fn only_solid_props_are_missed_and_each_with_its_places() {
    let bsp = Bsp::new(&[FLOOR])
        .prop(Prop::at("models/b.mdl", [1.0; 3]))
        .prop(Prop { solid: 0, ..Prop::at("models/grass.mdl", [0.0; 3]) })
        .entity("classname=prop_physics; model=models/B.mdl; origin=2 2 2")
        .entity("classname=prop_physics; model=models/can.mdl; spawnflags=4")
        .entity("classname=prop_dynamic; model=models/a.mdl; solid=6");
    let missing = load(&bsp).level.missing_models.clone();
    assert!(missing.iter().map(|model| &model.name).eq(["models/a.mdl", "models/b.mdl"]));
    assert_eq!(missing[1].origins, [Vec3::splat(1.0), Vec3::splat(2.0)]);
}

#[test]
fn a_model_with_no_phy_is_no_hole_but_one_with_a_damaged_phy_is() {
    let model = Model::new(&[CUBE]);
    let bare = Bsp::new(&[FLOOR])
        .prop(Prop::at("models/a.mdl", [0.0; 3]))
        .pack("models/a.mdl", &model.mdl);
    let map = load(&bare);
    assert!(map.level.missing_models.is_empty() && body_at(&map, [0.0; 3]).is_none());
    let map = load(&bare.pack("models/a.phy", &model.phy[..99]));
    assert_eq!(map.level.missing_models.len(), 1);
    assert!(
        map.warnings[0].contains("models/a.mdl is taken as missing: its .phy"),
        "{:?}",
        map.warnings
    );
}

#[test]
fn a_jointed_model_is_left_out_with_a_warning() {
    let mut model = Model::new(&[CUBE]);
    let length = 4 + u32::from_le_bytes(model.phy[16..20].try_into().unwrap()) as usize;
    model.phy = [&model.phy[..16 + length], &model.phy[16..]].concat();
    model.phy[8] = 2;
    let map = load(&Bsp::new(&[FLOOR]).prop(Prop::at("a.mdl", [0.0; 3])).pack_model("a", &model));
    assert_eq!(map.warnings, ["jointed models are taken as not solid: a.mdl"]);
    assert_eq!(map.level.features.moving.len(), 1);
}

#[test]
fn prop_entities_spawn_as_the_game_lets_them() {
    let data = |keys: &str| format!("prop_data {{ {keys} }}");
    let (plain, free) = (Some(Traits::empty()), Some(Traits::MOVABLE));
    let (small, fragile) = ([[-4.0; 3], [4.0; 3]], Some(Traits::MOVABLE | Traits::BREAKABLE));
    for (keys, block, model_keys, expected) in [
        ("prop_dynamic; solid=6; StartDisabled=1", CUBE, String::new(), plain),
        ("prop_dynamic", CUBE, String::new(), None),
        ("prop_dynamic; solid=6; spawnflags=256", CUBE, String::new(), None),
        ("prop_dynamic; solid=6", CUBE, data(""), None),
        ("prop_dynamic_override; solid=2", CUBE, data(""), plain),
        ("prop_physics", CUBE, String::new(), None),
        ("prop_physics", small, data(""), free),
        ("prop_physics; spawnflags=8", CUBE, data(""), plain),
        ("prop_physics", CUBE, data("health 20"), free),
        ("prop_physics", CUBE, data("health 20") + " fire_interactions { flammable yes }", fragile),
        ("prop_physics", CUBE, data("health 20 breakable_model WoodChunks"), free),
        ("prop_physics; minhealthdmg=99", CUBE, data("base Wooden.Small"), free),
        ("prop_physics_respawnable", CUBE, String::new(), free),
        ("prop_dynamic; solid=6", CUBE, data("base Wooden.Fixed health 0"), plain),
        ("prop_physics_multiplayer; physicsmode=3", CUBE, data("physicsmode 1"), free),
        ("prop_physics_multiplayer; physicsmode=3", CUBE, data(""), None),
        ("neo_npc_dummy", small, String::new(), plain),
        ("prop_physics", CUBE, data("base Wooden.Small"), fragile),
        ("prop_physics", CUBE, data("base Wooden.Small health 0"), free),
        ("prop_physics_override; health=5", CUBE, String::new(), free),
        ("prop_physics_override; health=5", CUBE, data("base Wooden.Small"), fragile),
        ("prop_physics_override", CUBE, data("base Wooden.Small"), free),
        ("prop_physics_override", small, String::new(), None),
        ("prop_physics_multiplayer; spawnflags=8192", small, data(""), free),
        ("prop_physics_multiplayer; physicsmode=1", small, data(""), free),
        ("prop_physics_multiplayer", CUBE, data("physicsmode 3"), None),
        ("prop_door_rotating", CUBE, String::new(), Some(Traits::DOOR)),
        ("prop_door_rotating; spawnpos=1", CUBE, String::new(), None),
    ] {
        let types =
            b"PropData.txt { Wooden.Base { health 9 breakable_model WoodChunks breakable_count 2 }
            Wooden.Fixed { allowstatic 1 } Wooden.Small { base Wooden.Base } }";
        let bsp = Bsp::new(&[FLOOR])
            .entity(&format!("model=models/a.mdl; classname={keys}"))
            .pack_model("models/a", &Model::with_keys(&[block], &model_keys, "wood"))
            .pack("scripts/propdata.txt", types);
        let traits = body_at(&load(&bsp), [0.0, 0.0, 1.0]).map(|body| body.traits);
        let expected = expected.map(|traits| traits | Traits::ENTITY | Traits::MODEL_ENTITY);
        assert_eq!(traits, expected, "{keys} with {model_keys}");
    }
}

#[test]
fn a_prop_door_knows_its_hinge_and_a_ladder_prop_is_climbable() {
    let bsp = Bsp::new(&[FLOOR])
        .entity("classname=prop_door_rotating; model=a.mdl; origin=9 0 0; angles=0 90 0")
        .pack_model("a", &Model::with_keys(&[CUBE], "", "Ladder"));
    let map = load(&bsp);
    assert_eq!(body_at(&map, [0.0; 3]).unwrap().hinge, Some((Vec3::X * 9.0, Vec3::X)));
    assert!(Tracer::new(&map.level.world).contents_at(Vec3::ZERO).contains(Contents::LADDER));
}

/// Sweeps boxes at a randomly placed shape, and has parry3d judge where each one stopped.
/// Returns how many of them hit.
pub fn cross_check(shape: &Convex, points: &[Vec3], dice: &mut Dice, sweeps: usize) -> usize {
    let vector = |dice: &mut Dice, reach: f32| {
        Vec3::from_array([(); 3].map(|()| dice.between(-reach, reach)))
    };
    let placement =
        Placement::new(vector(dice, 500.0), vector(dice, 180.0), dice.between(0.5, 2.0));
    let mut world = WorldBuilder::default();
    let body = world.add_body(Body::new(Source::Displacement { number: 0 }, Traits::empty()));
    world.add_convex(body, Contents::SOLID, &shape.planes(&placement));
    let world = world.build();
    let points: Vec<Vec3> = points.iter().map(|&point| placement.point(point)).collect();
    let bounds = Bounds::around(points.iter().copied()).unwrap();
    // In units. The sweep keeps 1/32 off, and parry3d's own error grows with the shape.
    let tolerance = 0.25 + bounds.size().length() / 5000.0;
    let cloud = Cloud(points.into_iter().map(Into::into).collect());
    let half = Vec3::new(16.0, 16.0, 30.0);
    let mut hits = 0;
    for _ in 0..sweeps {
        let aim = bounds.centre() + vector(dice, 0.6) * (bounds.size() + half * 2.0);
        let travel = vector(dice, 1.0).normalize() * (bounds.size().length() + 99.0) * 3.0;
        let from = aim - travel * 0.5;
        let hull = Hull::between(-half, half);
        let sweep = Tracer::new(&world).sweep(hull, from, from + travel, Filter::PLAYER);
        // A slightly smaller box gets at least as far, and a slightly larger one no further.
        let reach = |margin: f32| cloud.first_touch(half + margin, from, travel);
        assert!(sweep.fraction <= reach(-tolerance), "it went through: {sweep:?}");
        assert!(sweep.fraction >= reach(tolerance), "it stopped at nothing: {sweep:?}");
        hits += usize::from(sweep.hit());
    }
    hits
}

/// The convex hull of some points. parry3d's own polyhedron can lose a corner of a real model.
struct Cloud(Vec<Vector>);

impl SupportMap for Cloud {
    fn local_support_point(&self, direction: Vector) -> Vector {
        parry3d::utils::point_cloud_support_point(direction, &self.0)
    }
}

impl Cloud {
    fn first_touch(&self, half: Vec3, from: Vec3, travel: Vec3) -> f32 {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let (start, hull) = (Pose::from_translation(from.into()), Cuboid::new(half.into()));
        cast(&start, travel.into(), self, &hull, options).map_or(1.0, |hit| hit.time_of_impact)
    }
}

pub fn convex(piece: &Piece) -> Convex {
    Convex::from_triangles(piece.points.clone(), &piece.triangles)
}

#[test]
fn a_turned_piece_stops_a_box_where_parry_says() {
    let mut dice = Dice(1);
    let beam = phy::read(&Model::new(&ARCH).phy).unwrap().solids.remove(0).remove(2);
    let brush =
        Convex::from_planes(&Plane::of_box(Bounds::between(ARCH[2][0].into(), ARCH[2][1].into())));
    let corners = vec![Vec3::ZERO, Vec3::X * 90.0, Vec3::new(20.0, 70.0, 0.0)];
    let flat = Piece { points: corners, triangles: vec![[0, 1, 2], [0, 2, 1]] };
    for (shape, points) in
        [(convex(&beam), &beam.points), (brush, &beam.points), (convex(&flat), &flat.points)]
    {
        let hits: usize = (0..30).map(|_| cross_check(&shape, points, &mut dice, 20)).sum();
        assert!((150..590).contains(&hits), "{hits} of 600");
    }
}
