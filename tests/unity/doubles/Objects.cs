using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public enum HideFlags { None, DontSave }

    /// <summary>A destroyed object equals null, and Destroy waits for the end of the frame.</summary>
    public class Object
    {
        internal bool IsDestroyed;

        protected Object()
        {
            if (Environment.CurrentManagedThreadId != Engine.MainThread)
            {
                throw new InvalidOperationException("Objects are for the main thread.");
            }
            if (this is not (GameObject or Component))
            {
                Engine.Assets.Add(this);
            }
        }

        public virtual string name { get; set; } = "";
        public HideFlags hideFlags { get; set; }

        public static bool operator ==(Object a, Object b) => ReferenceEquals(a, b) || (a is null ? b.IsDestroyed : b is null && a.IsDestroyed);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => this == other as Object;
        public override int GetHashCode() => base.GetHashCode();

        public static void Destroy(Object doomed)
        {
            if (!Application.isPlaying)
            {
                throw new InvalidOperationException("Destroy may not be called from edit mode.");
            }
            Engine.Doomed.Add(doomed);
        }

        public static void DestroyImmediate(Object target)
        {
            if (target is not GameObject doomed)
            {
                target.IsDestroyed = Engine.Assets.Remove(target);
                return;
            }
            if (!doomed.scene.IsValid())
            {
                throw new InvalidOperationException("Destroying assets is not permitted.");
            }
            doomed.SetActive(false);
            doomed.transform.SetParent(null, false);
            doomed.transform.Children.ToList().ForEach(child => DestroyImmediate(child.gameObject));
            doomed.Components.ForEach(component => Engine.Send(component, "OnDestroy"));
            doomed.Components.ForEach(component => component.IsDestroyed = true);
            doomed.IsDestroyed = Engine.Objects.Remove(doomed);
        }

        public static GameObject Instantiate(GameObject original, Transform parent, bool worldPositionStays)
        {
            var copy = new GameObject(original.name + (parent.parent == null ? "(Clone)" : ""), original.transform is RectTransform);
            copy.transform.SetParent(parent, worldPositionStays);
            copy.transform.localPosition = original.transform.localPosition;
            copy.transform.localRotation = original.transform.localRotation;
            copy.transform.localScale = original.transform.localScale;
            foreach (Component component in original.Components.Skip(1))
            {
                copy.Attach((Component)component.MemberwiseClone());
            }
            original.transform.Children.ForEach(child => Instantiate(child.gameObject, copy.transform, false));
            return copy;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name { get => gameObject.name; set => gameObject.name = value; }
        public string tag => gameObject.tag;
        public bool CompareTag(string other) => tag == other;
        public T GetComponent<T>() where T : Component => gameObject.GetComponent<T>();
        public T[] GetComponentsInChildren<T>(bool includeInactive) where T : Component => gameObject.GetComponentsInChildren<T>(includeInactive);
        public bool TryGetComponent<T>(out T found) where T : Component => gameObject.TryGetComponent(out found);
    }

    public class MonoBehaviour : Component
    {
        public bool isActiveAndEnabled => gameObject.activeInHierarchy;
    }

    public class Transform : Component
    {
        internal readonly List<Transform> Children = new();
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Vector3 position { get => TransformPoint(default); set => localPosition = parent?.InverseTransformPoint(value) ?? value; }
        public Quaternion rotation => parent != null ? parent.rotation * localRotation : localRotation;
        public Vector3 lossyScale => Vector3.Scale(parent?.lossyScale ?? Vector3.one, localScale);
        public Transform parent { get; private set; }
        public int childCount => Children.Count;
        public Transform GetChild(int index) => Children[index];

        public Transform Find(string name) => Children.Find(child => child.name == name);

        public Vector3 TransformPoint(Vector3 point)
        {
            Vector3 inParent = localPosition + localRotation * Vector3.Scale(localScale, point);
            return parent?.TransformPoint(inParent) ?? inParent;
        }

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            var back = new Quaternion(-localRotation.x, -localRotation.y, -localRotation.z, localRotation.w);
            Vector3 scaled = back * ((parent?.InverseTransformPoint(point) ?? point) - localPosition);
            return new Vector3(scaled.x / localScale.x, scaled.y / localScale.y, scaled.z / localScale.z);
        }

        public void SetParent(Transform next, bool worldPositionStays)
        {
            parent?.Children.Remove(this);
            (parent = next)?.Children.Add(this);
        }
    }

    public class RectTransform : Transform
    {
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new();

        public GameObject(string name = "", bool isFlat = false)
        {
            this.name = name;
            Engine.Objects.Add(this);
            Attach(isFlat ? new RectTransform() : new Transform());
        }

        public Transform transform => IsDestroyed ? throw new InvalidOperationException("It was destroyed.") : (Transform)Components[0];
        public string tag { get; set; } = "Untagged";
        public int layer { get; set; }
        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy => activeSelf && (transform.parent?.gameObject.activeInHierarchy ?? true);
        public SceneManagement.Scene scene { get; set; } = new() { IsLoaded = true };

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject().Attach(new MeshRenderer { sharedMaterial = Material.BuiltIn }).gameObject;

        public T AddComponent<T>() where T : Component, new() => Attach(new T());
        public T GetComponent<T>() where T : Component => Components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool includeInactive = false) where T : Component => Components.OfType<T>()
            .Concat(transform.Children.Where(child => includeInactive || child.gameObject.activeSelf).SelectMany(child => child.GetComponentsInChildren<T>(includeInactive)))
            .ToArray();

        public T Attach<T>(T component) where T : Component
        {
            component.gameObject = this;
            Components.Add(component);
            if (activeInHierarchy)
            {
                Engine.Send(component, "OnEnable");
            }
            return component;
        }

        public bool TryGetComponent<T>(out T found) where T : Component => (found = Components.OfType<T>().FirstOrDefault()) != null;

        public void SetActive(bool active)
        {
            bool before = activeInHierarchy;
            activeSelf = active;
            if (before != activeInHierarchy)
            {
                Components.ForEach(component => Engine.Send(component, active ? "OnEnable" : "OnDisable"));
            }
        }
    }

    /// <summary>The tests' side of the engine.</summary>
    public static class Engine
    {
        public static readonly List<GameObject> Objects = new();
        public static readonly HashSet<Object> Assets = new();
        internal static readonly int MainThread = Environment.CurrentManagedThreadId;
        public static readonly List<string> Log = new();
        internal static readonly List<Object> Doomed = new();

        public static IEnumerable<T> Active<T>() => Objects.Where(item => item.activeInHierarchy).SelectMany(item => item.Components).OfType<T>();

        public static void Send(Object target, string message) =>
            target.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(target, null);

        /// <summary>Scripts run, then the physics catches up with the scene, then objects are destroyed.</summary>
        public static void Step(int frames = 1)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                Active<MonoBehaviour>().ToList().ForEach(script => Send(script, "FixedUpdate"));
                Physics.SyncTransforms();
                Active<MonoBehaviour>().ToList().ForEach(script => Send(script, "Update"));
                Active<MonoBehaviour>().ToList().ForEach(script => Send(script, "LateUpdate"));
                foreach (Object doomed in Doomed.ToList().Where(doomed => doomed != null))
                {
                    Object.DestroyImmediate(doomed);
                }
                Doomed.Clear();
            }
        }

        public static void Reset()
        {
            Objects.ToList().ForEach(item => item.SetActive(false));
            Objects.Clear();
            Doomed.Clear();
            Assets.Clear();
            Log.Clear();
            Rendering.GraphicsSettings.currentRenderPipeline = null;
            QualitySettings.activeColorSpace = ColorSpace.Linear;
            Application.isPlaying = true;
            Physics.SyncTransforms();
        }
    }
}
