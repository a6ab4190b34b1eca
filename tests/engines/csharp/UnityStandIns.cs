// Just enough of Unity's API, with its signatures, for the component to compile and be driven. No physics.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class AddComponentMenu : Attribute
    {
        public string componentMenu;
        public AddComponentMenu(string menuName) { componentMenu = menuName; }
    }
    public class DisallowMultipleComponent : Attribute { }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero { get { return new Vector3(); } }
        public float sqrMagnitude { get { return x * x + y * y + z * z; } }
        public float magnitude { get { return (float)Math.Sqrt(sqrMagnitude); } }
        public static Vector3 operator -(Vector3 a, Vector3 b) { return new Vector3(a.x - b.x, a.y - b.y, a.z - b.z); }
    }
    public struct Bounds { public Vector3 center, min; }
    public struct ContactPoint { public Vector3 normal; }
    public struct LayerMask
    {
        public int value;
        public static implicit operator int(LayerMask mask) { return mask.value; }
        public static implicit operator LayerMask(int value) { return new LayerMask { value = value }; }
    }
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public class Object { }
    public class TextAsset : Object { public string text; }
    public class Transform { public Vector3 position; }
    public class GameObject : Object
    {
        public int layer;
        public Transform transform = new Transform();
        public List<Component> components = new List<Component>();
        public T AddComponent<T>() where T : Component, new()
        {
            components.Add(new T { gameObject = this });
            return (T)components.Last();
        }
    }
    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform { get { return gameObject.transform; } }
        public T GetComponent<T>() { return gameObject.components.OfType<T>().FirstOrDefault(); }
        public T GetComponentInChildren<T>() { return GetComponent<T>(); }
    }
    public class MonoBehaviour : Component { public bool enabled = true; }
    public class Collider : Component
    {
        public bool enabled = true;
        public Bounds bounds { get { return new Bounds { center = transform.position, min = transform.position }; } }
    }
    public class CharacterController : Collider { public bool isGrounded; public float skinWidth; }
    public class Rigidbody : Component
    {
        public bool isKinematic, asleep;
        public Vector3 position { get { return transform.position; } }
        public bool IsSleeping() { return asleep; }
    }
    public class ControllerColliderHit { public Vector3 normal; public Collider collider; }
    public class Collision
    {
        public Collider collider;
        public Vector3 relativeVelocity;
        public int contactCount = 1;
        public ContactPoint GetContact(int index) { return new ContactPoint { normal = new Vector3(0, 1, 0) }; }
    }

    public static class Time { public static float deltaTime; }
    public static class Mathf
    {
        public static float Abs(float f) { return Math.Abs(f); }
        public static float Max(float a, float b) { return Math.Max(a, b); }
    }
    public static class Debug { public static void LogError(object message, Object context) { } }
    public static class Physics
    {
        public static float waterLevel;
        public static void SyncTransforms() { }
        public static bool CheckCapsule(Vector3 start, Vector3 end, float radius, int mask, QueryTriggerInteraction triggers)
        {
            return mask == 1 << 4 && Math.Min(start.y, end.y) - radius < waterLevel;
        }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);
    public abstract class UnityEvent<T0, T1>
    {
        UnityAction<T0, T1> calls = delegate { };
        public void AddListener(UnityAction<T0, T1> call) { calls += call; }
        public void Invoke(T0 arg0, T1 arg1) { calls(arg0, arg1); }
    }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    public class MonoScript : UnityEngine.TextAsset
    {
        public static MonoScript FromMonoBehaviour(UnityEngine.MonoBehaviour behaviour) { return new MonoScript(); }
    }
    public static class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object asset) { return "kit/FallDamage.cs"; }
        public static T LoadAssetAtPath<T>(string path) where T : UnityEngine.Object
        {
            return new UnityEngine.TextAsset { text = System.IO.File.ReadAllText(path) } as T;
        }
    }
}
#endif
