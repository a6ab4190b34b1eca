// Add to the object that has the CharacterController or Rigidbody. It moves nothing; it only reports landings.
using System;
using UnityEngine;
using UnityEngine.Events;

namespace CharacterModules
{
    [AddComponentMenu("Character Modules/Gameplay/Fall Damage")]
    [DisallowMultipleComponent]
    [DefaultExecutionOrder(1000)] // after the scripts that move the character
    public class FallDamage : MonoBehaviour
    {
        [Serializable]
        public class LandedEvent : UnityEvent<float, bool> { }

        [Tooltip("An exported config. While one is here, it sets the six values below.")]
        public TextAsset config;

        // Spelt as in the config, so that JsonUtility.FromJsonOverwrite(json, component) sets them too.
        [Tooltip("The highest fall that costs nothing, in metres.")]
        public double safeHeight = 4;
        [Tooltip("From here on a fall kills, or with Steps costs the second step.")]
        public double deadlyHeight = 20;
        [Tooltip("A slower landing costs nothing, from any height. In metres a second.")]
        public double minimumLandingSpeed = 0;
        [Tooltip("Two fixed amounts instead of a rising line.")]
        public bool steps = false;
        [Range(0, 1), Tooltip("With Steps on, the share of full health lost above Safe Height.")]
        public double firstStep = 0.25;
        [Range(0, 1), Tooltip("With Steps on, the share of full health lost from Deadly Height.")]
        public double secondStep = 0.5;

        [Tooltip("Colliders and triggers on these layers are water.")]
        public LayerMask waterLayers = 1 << 4;
        [Tooltip("Landing on these layers costs nothing.")]
        public LayerMask noFallDamageLayers;
        [Tooltip("Gaining more than this many metres a second in one step is a teleport, not a fall. 0 is off.")]
        public float teleportSpeed = 100;
        [Tooltip("Every landing: the share of full health that it costs, and whether it is lethal.")]
        public LandedEvent landed = new LandedEvent();

        /// <summary>For a game that knows by itself when the character is in water.</summary>
        public bool InWater { get; set; }
        public Landing LastLanding { get; private set; }

        const float FloorNormal = 0.5f; // a face steeper than 60 degrees is a wall

        CharacterController controller;
        Rigidbody body;
        Collider shape;
        FallTracker tracker;
        Vector3 lastPosition;
        float lastPace, impactSpeed;
        bool movesInFixedUpdate, touchedFloor, touchedSoftFloor, grounded;

        Vector3 Position { get { return controller != null ? transform.position : body.position; } }

        /// <summary>Starts the fall again from here. Call it after a teleport, and all along a ladder.</summary>
        public void ResetFall()
        {
            if (tracker == null) return;
            Physics.SyncTransforms();
            lastPosition = Position;
            impactSpeed = 0;
            tracker.Reset(lastPosition.y);
        }

        public void LoadConfig()
        {
            if (config == null) return;
            FallRule rule = FallRule.FromJson(config.text);
            safeHeight = rule.safeHeight;
            deadlyHeight = rule.deadlyHeight;
            minimumLandingSpeed = rule.minimumLandingSpeed;
            steps = rule.steps;
            firstStep = rule.firstStep;
            secondStep = rule.secondStep;
        }

#if UNITY_EDITOR
        // Unity calls this as the component is added: take the config that lies beside this script.
        void Reset()
        {
            string script = UnityEditor.AssetDatabase.GetAssetPath(UnityEditor.MonoScript.FromMonoBehaviour(this));
            string beside = System.IO.Path.ChangeExtension(script, "json");
            config = UnityEditor.AssetDatabase.LoadAssetAtPath<TextAsset>(beside);
            LoadConfig();
        }

        void OnValidate() { LoadConfig(); }
#endif

        void Awake() { LoadConfig(); }

        void OnEnable()
        {
            tracker = null;
            controller = GetComponent<CharacterController>();
            body = GetComponent<Rigidbody>();
            shape = controller != null ? controller : GetComponentInChildren<Collider>();
            if (controller != null || (body != null && shape != null)) return;
            Debug.LogError("Fall Damage needs a CharacterController, or a Rigidbody with a Collider.", this);
            enabled = false;
        }

        void FixedUpdate() { Step(true); }

        void LateUpdate() { if (controller != null) Step(false); }

        void OnControllerColliderHit(ControllerColliderHit hit) { Touch(hit.normal, hit.collider, 0); }

        void OnCollisionEnter(Collision collision) { OnCollisionStay(collision); }

        void OnCollisionStay(Collision collision)
        {
            for (int i = 0; i < collision.contactCount; i++)
                Touch(collision.GetContact(i).normal, collision.collider, Mathf.Abs(collision.relativeVelocity.y));
        }

        void Touch(Vector3 normal, Collider other, float speed)
        {
            if (normal.y < FloorNormal) return;
            touchedFloor = true;
            touchedSoftFloor |= (noFallDamageLayers.value & (1 << other.gameObject.layer)) != 0;
            impactSpeed = Mathf.Max(impactSpeed, speed);
        }

        void Step(bool inFixedUpdate)
        {
            if (Time.deltaTime <= 0) return;
            if (tracker == null)
            {
                tracker = new FallTracker(new FallRule());
                lastPosition = Position;
            }
            // Speed comes from the distance moved: CharacterController.velocity knows only the last Move call,
            // and goes stale without one. So keep time by whichever of the two loops moves the character.
            Vector3 position = Position, move = position - lastPosition;
            if (move.sqrMagnitude > 0) movesInFixedUpdate = inFixedUpdate;
            else if (controller != null && inFixedUpdate != movesInFixedUpdate) return;

            float pace = move.magnitude / Time.deltaTime;
            bool carried = controller != null ? !controller.enabled : body.isKinematic;
            if (carried || (teleportSpeed > 0 && pace > lastPace + teleportSpeed))
            {
                ResetFall();
                move = Vector3.zero;
            }
            else lastPace = pace;
            lastPosition = position;

            // A sleeping Rigidbody reports no contacts.
            grounded = controller != null ? controller.isGrounded : touchedFloor || (grounded && body.IsSleeping());
            float speed = impactSpeed > 0 ? -impactSpeed : move.y / Time.deltaTime;
            FallSurface surface = InWater || PassedWater(move) ? FallSurface.Water
                : touchedSoftFloor ? FallSurface.NoFallDamage : FallSurface.Ground;
            touchedFloor = touchedSoftFloor = false;
            impactSpeed = 0;

            CopySettingsTo(tracker.rule);
            Landing? landing = tracker.Update(position.y, speed, grounded, surface);
            if (landing == null) return;
            // Being grounded flickers on flat ground, and is false until the first step. That is no landing.
            if (surface != FallSurface.Water && landing.Value.fallHeight <= FallRule.Tolerance) return;
            LastLanding = landing.Value;
            landed.Invoke((float)LastLanding.share, LastLanding.lethal);
        }

        // The whole way that the feet came is tested, since a fast fall crosses shallow water within one step.
        bool PassedWater(Vector3 move)
        {
            Bounds bounds = shape.bounds;
            float hover = controller != null ? controller.skinWidth : 0;
            var feet = new Vector3(bounds.center.x, bounds.min.y - hover + 0.02f, bounds.center.z);
            return Physics.CheckCapsule(feet - move, feet, 0.01f, waterLayers, QueryTriggerInteraction.Collide);
        }

        void CopySettingsTo(FallRule rule)
        {
            rule.safeHeight = safeHeight;
            rule.deadlyHeight = deadlyHeight;
            rule.minimumLandingSpeed = minimumLandingSpeed;
            rule.steps = steps;
            rule.firstStep = firstStep;
            rule.secondStep = secondStep;
        }
    }
}
