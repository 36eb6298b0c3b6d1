using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>Strings in native memory, for the length of a call. Null reads as empty.</summary>
    internal sealed unsafe class Utf8Strings : IDisposable
    {
        public Utf8Strings(params string[] texts)
        {
            texts ??= Array.Empty<string>();
            Count = (nuint)texts.Length;
            Items = (byte**)Marshal.AllocCoTaskMem(IntPtr.Size * (texts.Length + 1));
            for (int i = 0; i < texts.Length; i++)
            {
                Items[i] = (byte*)Marshal.StringToCoTaskMemUTF8(texts[i] ?? "");
            }
        }

        public byte** Items { get; }

        public nuint Count { get; }

        public void Dispose()
        {
            for (nuint i = 0; i < Count; i++)
            {
                Marshal.FreeCoTaskMem((IntPtr)Items[i]);
            }
            Marshal.FreeCoTaskMem((IntPtr)Items);
        }
    }
}
