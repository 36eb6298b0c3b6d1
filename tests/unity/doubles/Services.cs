using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public sealed class TextAreaAttribute : Attribute { public TextAreaAttribute(int minLines, int maxLines) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class CreateAssetMenuAttribute : Attribute { public string menuName { get; set; } }
    public sealed class ExecuteAlways : Attribute { }
    public sealed class DisallowMultipleComponent : Attribute { }

    public static class Application
    {
        public static bool isPlaying { get; set; }
        public static bool IsPlaying(Object target) => isPlaying;
        public static string streamingAssetsPath => System.IO.Path.GetFullPath("tests");
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject, new() => new();
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) => this.text = text;
        public string text { get; }
    }

    public static class Debug
    {
        public static void LogWarning(object message, Object context = null) => Engine.Log.Add($"{message}");
        public static void LogError(object message, Object context) => Engine.Log.Add($"{message}");
    }

    public static class Gizmos
    {
        public static readonly List<(Vector3 centre, Color colour)> Cubes = new();
        public static Color color { get; set; }
        public static void DrawWireCube(Vector3 center, Vector3 size) => Cubes.Add((center, color));
        public static void DrawWireSphere(Vector3 center, float radius) { }
    }

    public class Camera : Component
    {
        public static Camera main => System.Linq.Enumerable.FirstOrDefault(Engine.Active<Camera>());
    }

    public static class TerrainCallbacks
    {
        public static event Action<Terrain, RectInt, bool> heightmapChanged;
        public static event Action<Terrain, string, RectInt, bool> textureChanged;
        public static void EditHeights(Terrain terrain, RectInt region) => heightmapChanged?.Invoke(terrain, region, true);
        public static void Paint(Terrain terrain, string texture, RectInt region) => textureChanged?.Invoke(terrain, texture, region, true);
    }

    public class AnimationClip : Object { public bool empty { get; set; } }
    public class RuntimeAnimatorController : Object { public AnimationClip[] animationClips { get; set; } }
    public class Animator : Component { public RuntimeAnimatorController runtimeAnimatorController { get; set; } }

    public class Animation : Component
    {
        public int Clips;
        public int GetClipCount() => Clips;
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        private Action listeners;
        public void AddListener(Action listener) => listeners += listener;
        public void Invoke() => listeners?.Invoke();
    }

    public class UnityEvent<T>
    {
        private Action<T> listeners;
        public void AddListener(Action<T> listener) => listeners += listener;
        public void Invoke(T value) => listeners?.Invoke(value);
    }

    public class UnityEvent<T0, T1>
    {
        private Action<T0, T1> listeners;
        public void AddListener(Action<T0, T1> listener) => listeners += listener;
        public void Invoke(T0 first, T1 second) => listeners?.Invoke(first, second);
    }
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single, Additive }

    public struct Scene
    {
        internal bool IsLoaded;
        public bool IsValid() => IsLoaded;
    }

    public static class SceneManager
    {
        public static event Action<Scene, LoadSceneMode> sceneLoaded;
        public static event Action<Scene> sceneUnloaded;
        public static bool HasListeners => sceneLoaded != null || sceneUnloaded != null;
        public static void Loaded(LoadSceneMode mode) => sceneLoaded?.Invoke(default, mode);
        public static void Unloaded() => sceneUnloaded?.Invoke(default);
    }
}
