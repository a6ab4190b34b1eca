// What the character stands on: whether it moves, and which landing modifiers it names.
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace CharacterModules
{
    /// <summary>Follows the floor last stood on, also while the character is in the air.</summary>
    class FallFloor
    {
        // A restored fall that ends within this many metres of where its lift should be has ended on it.
        const double SameLevel = 0.5;

        Transform mover;
        Vector3 spot, spotWas;
        float speedInFixedUpdate, speedInUpdate;
        // A saved game cannot hold the floor itself. It is taken to keep its speed until the character lands, and is
        // known by the character being as far above it as when it stood there.
        bool isFromSave;
        double stoodAbove;

        /// <summary>How far the floor has risen, in metres.</summary>
        public double Height { get; private set; }
        public float Speed { get { return speedInFixedUpdate + speedInUpdate; } }

        /// <summary>Call it in both loops, since either may move a lift.</summary>
        public void Follow(FallStep step, float metresPerUnit)
        {
            float speed = isFromSave && step.inFixedUpdate ? speedInFixedUpdate : 0;
            if (mover != null)
            {
                Vector3 now = mover.TransformPoint(spot);
                speed = Vector3.Dot(now - spotWas, step.up) * metresPerUnit / step.seconds;
                spotWas = now;
            }
            if (step.inFixedUpdate) speedInFixedUpdate = speed;
            else speedInUpdate = speed;
            Height += speed * step.seconds;
        }

        /// <summary>False once the character has come down on something that is no part of this floor.</summary>
        public bool Continues(List<Component> floors, double characterHeight)
        {
            if (isFromSave)
                return floors.Count == 0 || System.Math.Abs(characterHeight - Height - stoodAbove) < SameLevel;
            if (mover == null) return false;
            foreach (Component floor in floors)
                if (MoverOf(floor) == mover) return true;
            return floors.Count == 0;
        }

        public void StandOn(Component floor, Vector3 position, double characterHeight)
        {
            mover = MoverOf(floor);
            spot = mover.InverseTransformPoint(position);
            spotWas = mover.TransformPoint(spot);
            isFromSave = false;
            stoodAbove = characterHeight - Height;
        }

        public void ShiftOrigin(Vector3 offset) { spotWas += offset; }

        public void SaveTo(SavedFall.Body saved)
        {
            saved.floorHeight = Height;
            saved.floorSpeed = Speed;
            saved.stoodAboveFloor = stoodAbove;
        }

        public void Restore(SavedFall.Body saved)
        {
            mover = null;
            Height = saved.floorHeight;
            speedInFixedUpdate = saved.floorSpeed;
            speedInUpdate = 0;
            stoodAbove = saved.stoodAboveFloor;
            isFromSave = saved.floorSpeed != 0;
        }

        // All the colliders of one Rigidbody move as one.
        static Transform MoverOf(Component floor)
        {
            var solid = floor as Collider;
            var flat = floor as Collider2D;
            Component body = solid != null ? (Component)solid.attachedRigidbody : flat.attachedRigidbody;
            return (body != null ? body : floor).transform;
        }

        public static bool AnyIsSoft(List<Component> floors, LayerMask layers)
        {
            foreach (Component floor in floors)
            {
                var marker = floor.GetComponentInParent<FallSurfaceMarker>();
                if (marker != null && marker.noFallDamage) return true;
                if ((layers.value & (1 << floor.gameObject.layer)) != 0) return true;
            }
            return false;
        }

        /// <summary>A marker or a tag can name any modifier, and a material only a surface's.</summary>
        public static string[] ModifiersOf(List<Component> floors, FallRule rule)
        {
            var names = new List<string>();
            var materials = new List<string>();
            foreach (Component floor in floors)
            {
                var marker = floor.GetComponentInParent<FallSurfaceMarker>();
                names.AddRange(marker != null ? marker.modifiers : new string[0]);
                names.Add(floor.gameObject.tag);
                materials.AddRange(MaterialsOf(floor));
            }
            return rule.modifiers
                .Where(each => Holds(names, each.name) || (each.isSurface && Holds(materials, each.name)))
                .Select(each => each.name).ToArray();
        }

        static string[] MaterialsOf(Component floor)
        {
            var solid = floor as Collider;
            var flat = floor as Collider2D;
            var renderer = floor.GetComponent<Renderer>();
            Object physical = solid != null ? (Object)solid.sharedMaterial : flat.sharedMaterial;
            Object drawn = renderer != null ? renderer.sharedMaterial : null;
            return new[] { physical, drawn }.Where(each => each != null).Select(each => each.name).ToArray();
        }

        // "Deep Snow", "deep_snow" and "DeepSnow (Instance)" are one name.
        static bool Holds(List<string> names, string wanted) { return names.Any(name => Plain(name) == Plain(wanted)); }

        static string Plain(string name)
        {
            return name.Replace("(Instance)", "").Replace(" ", "").Replace("_", "").Replace("-", "").ToLowerInvariant();
        }
    }
}
