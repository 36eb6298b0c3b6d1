// Runs Groundwork.Build.cs against a stand-in for UnrealBuildTool. The arguments are a packaged plugin
// and, if it is not 1, the number of platforms that it was packaged for.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace UnrealBuildTool
{
    public enum UnrealTargetPlatform { Win64, Linux, LinuxArm64, Mac, Android }

    public enum TargetLinkType { Monolithic, Modular }

    public sealed class ReadOnlyTargetRules
    {
        public TargetLinkType LinkType { get; set; }
        public UnrealTargetPlatform Platform { get; set; }
    }

    public sealed class BuildException : Exception
    {
        public BuildException(string format, params object[] arguments) : base(string.Format(null, format, arguments)) { }
    }

    public class ModuleRules
    {
        public ModuleRules(ReadOnlyTargetRules target) { }

        public enum PCHUsageMode { UseExplicitOrSharedPCHs }

        public static string PluginDirectory { get; set; }
        public PCHUsageMode PCHUsage { get; set; }
        public List<string> PublicDependencyModuleNames { get; } = new();
        public List<string> PrivateDependencyModuleNames { get; } = new();
        public List<string> PublicIncludePaths { get; } = new();
        public List<string> PublicSystemLibraries { get; } = new();
        public List<string> PublicAdditionalLibraries { get; } = new();
        public Dictionary<string, string> RuntimeDependencies { get; } = new();
    }

    internal static class Program
    {
        /// <summary>Prints the compiler's arguments for the packaged platforms, and checks that the others are refused clearly.</summary>
        private static int Main(string[] arguments)
        {
            ModuleRules.PluginDirectory = arguments[0];
            var refusals = new List<string>();
            foreach (UnrealTargetPlatform platform in Enum.GetValues(typeof(UnrealTargetPlatform)))
            {
                try
                {
                    var rules = new Groundwork(new ReadOnlyTargetRules { Platform = platform });
                    CheckSharing(platform, rules);
                    rules.PublicIncludePaths.ForEach(path => Console.WriteLine("-I" + path));
                    rules.PublicAdditionalLibraries.ForEach(Console.WriteLine);
                    rules.PublicSystemLibraries.ForEach(library => Console.WriteLine("-l" + Path.GetFileNameWithoutExtension(library)));
                }
                catch (BuildException refusal)
                {
                    refusals.Add(refusal.Message);
                }
            }
            int missing = 4 - (arguments.Length > 1 ? int.Parse(arguments[1], null) : 1);
            return refusals.Count(text => text.Contains("is missing")) == missing && refusals[missing].Contains("Android") ? 0 : 1;
        }

        /// <summary>An editor's modules share one staged library. A game needs none, except on Windows.</summary>
        private static void CheckSharing(UnrealTargetPlatform platform, ModuleRules game)
        {
            var editor = new Groundwork(new ReadOnlyTargetRules { Platform = platform, LinkType = TargetLinkType.Modular });
            KeyValuePair<string, string> staged = editor.RuntimeDependencies.Single();
            bool isGameShared = platform == UnrealTargetPlatform.Win64;
            if (game.RuntimeDependencies.Contains(staged) != isGameShared
                || editor.PublicAdditionalLibraries.SequenceEqual(game.PublicAdditionalLibraries) != isGameShared
                || !editor.PublicAdditionalLibraries.Single().StartsWith(staged.Value, StringComparison.Ordinal)
                || staged.Key != "$(BinaryOutputDir)/" + Path.GetFileName(staged.Value))
            {
                throw new InvalidOperationException($"{platform} links the wrong library.");
            }
        }
    }
}
