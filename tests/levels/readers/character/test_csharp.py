"""What is offered for a Unity player, in a project whose gravity is 10."""

import pytest

from falldamage.levels.readers.formats import read_level
from levels.readers.character.players import behaviour, check, offers, unity_level, unity_project
from levels.readers.unity.projects import Scene, box_2d, link, one
from support import shared


@pytest.mark.parametrize(
    ("jump", "saved", "height"),
    [
        ("rb.velocity = new Vector2(rb.velocity.x, jumpForce);", 12, 12**2 / 60),
        ("rb.AddForce(Vector2.up * jumpForce, ForceMode2D.Impulse);", 24, 12**2 / 60),
        ("rb.AddForce(new Vector2(0f, jumpForce));", 1200, 12**2 / 60),
        ("velocity.y = Mathf.Sqrt(jumpForce * -2f * Physics2D.gravity.y);", 3, 3),
    ],
)
def test_a_jump_is_a_speed_an_impulse_a_force_or_a_height(tmp_path, jump, saved, height):
    members = f"[SerializeField] private float m_Other = 1f, jumpForce = 5f;\nvoid Jump() {{ {jump} }}"
    level = unity_level(tmp_path, members, {"m_GravityScale": 3, "m_Mass": 2}, jumpForce=saved)
    check(level, gravity=30, jump_height=height)


@pytest.mark.parametrize(
    ("members", "scale", "gravity"),
    [
        ("public float normalGravity = 4;\nvoid Land() { rb.gravityScale = normalGravity; }", 1, 40),
        ("void Dash() { rb.gravityScale = 0; }\nvoid Land() { rb.gravityScale = 3; }", 0, 30),
        ("void Swim() { rb.gravityScale = 0.5f; }\nvoid Land() { rb.gravityScale = kept; }", 2, 20),
        ("const float Gravity = -25f;\nvoid Update() { v.y += Gravity * Time.deltaTime; }", 0, 25),
        ("public float Gravity { get; set; } = 0.5f;\nvoid FixedUpdate() { v.y -= Gravity; }", 0, 25),
        ("/* float gravity = 7; */ void Update() { }", 0, None),
    ],
)
def test_gravity(tmp_path, members, scale, gravity):
    check(unity_level(tmp_path, members, {"m_GravityScale": scale}), gravity=gravity)


def test_a_fall_multiplier_adds_to_the_bodys_own_gravity(tmp_path):
    members = """
        public float fallMultiplier = 2.5f;
        void Update() { rb.velocity += Vector2.up * Physics2D.gravity.y * (fallMultiplier - 1) * Time.deltaTime; }
    """
    check(unity_level(tmp_path, members, {"m_GravityScale": 3}), fall_gravity_scale=(30 + 15) / 30)


def test_what_unity_still_keeps_for_a_private_field_is_not_taken(tmp_path):
    members = '[Header("Run")]\nprivate float moveSpeed = 7f;\nvoid Update() { Move(moveSpeed); }'
    (source,) = offers(unity_level(tmp_path, members, moveSpeed=3))["character_motor.run_speed"].sources
    assert str(source) == "Mover.cs, line 3: moveSpeed = 7f"


def test_a_scriptable_object_an_override_and_a_state_that_is_on_no_object(tmp_path):
    project, prefab, scene = unity_project(tmp_path), Scene(), Scene()
    stats = behaviour(project, "Stats", "public float coyoteTime, dashSpeed, dashTime;", coyoteTime=0.15, dashSpeed=20)
    asset = project.save("Hero.asset", one("MonoBehaviour", stats[1] | {"dashTime": 0.2}, 11400000))
    behaviour(project, "InAir", "void Tick() { Use(data.coyoteTime, data.dashSpeed * data.dashTime); }")
    members = "public float speed = 1;\nvoid Awake() { state = new InAir(speed); }"
    mover = behaviour(project, "Mover", members, speed=5, data=link(11400000, asset))
    player = prefab.add("Player", mover, box_2d(), ("Rigidbody2D", {}))
    scene.add("Floor", box_2d())
    scene.instance(project.save("Player.prefab", prefab), [(player + 2, "speed", 8)])
    level = project.open(scene)
    check(level, coyote_time=0.15, dash__distance=4, character_motor__run_speed=8)
    (source,) = offers(level)["character_motor.run_speed"].sources
    assert (project.assets / "Scenes" / source.file).read_text().splitlines()[source.line - 1].strip() == "value: 8"


def test_a_shipped_game_without_its_scripts_offers_its_saved_values_in_doubt():
    level = read_level(shared("shipped/robot-venture/Assets/Scenes/Level1.unity"))
    found = offers(level)
    saved = {"character_motor.run_speed": 6, "air_move.jump_height": 12, "air_move.terminal_speed": 200}
    assert {name: found[name].value for name in saved} == saved
    assert all(found[name].doubt for name in saved)
    assert found["air_move.gravity"].value == pytest.approx(31.88, abs=0.01)
